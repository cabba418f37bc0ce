"""
Builds the native library from the sources that come with the package.
"""
module Bundled

Base.Experimental.@optlevel 0  # It runs once, and optimising it would slow precompiling.

using Dates: now
using FileWatching: mkpidlock
using SHA: SHA256_CTX, digest!, update!
using TOML: TOML

# `pkgdir` and `pkgversion` do not work for a package whose entry file is outside `src`.
package_root() = dirname(dirname(dirname(dirname(pathof(parentmodule(@__MODULE__))))))

# Read when the package is compiled: an app may be shipped without the sources.
const PROJECT = let path = normpath(@__DIR__, "..", "..", "..", "Project.toml")
    include_dependency(path)
    project = TOML.parsefile(path)
    (; uuid=project["uuid"]::String, version=VersionNumber(project["version"]))
end

const SONAME = "libopenaclnn.so.$(PROJECT.version.major)"

# What the native build reads, from the root of the package.
const SOURCES = ("CMakeLists.txt", "cmake", "include", "src")

"The path of the library. It is built once for each state of the sources, in a scratch space."
function library(root::String=package_root())
    all(ispath, joinpath.(root, SOURCES)) || error(
        "the sources of the native library are not in $root; " *
        "set OPENACLNN_LIBRARY to a libopenaclnn.so",
    )
    space = joinpath("scratchspaces", PROJECT.uuid, "$(Sys.MACHINE)-$(fingerprint(root))")
    built = findfirst(depot -> isfile(joinpath(depot, space, SONAME)), DEPOT_PATH)
    path = abspath(DEPOT_PATH[something(built, 1)], space, SONAME)
    if built === nothing
        mkpath(dirname(path))
        mkpidlock("$path.pid"; stale_age=60) do
            isfile(path) || build(root, path)
        end
    end
    log_use(dirname(path), joinpath(root, "Project.toml"))
    return path
end

"Has `Pkg.gc` keep the scratch space for as long as `project` is installed, and no longer."
function log_use(space::String, project::String)
    log = joinpath(first(DEPOT_PATH), "logs", "scratch_usage.toml")
    try
        logged = isfile(log) ? TOML.tryparsefile(log) : Dict()
        uses = logged isa Dict ? get(logged, space, []) : []
        any(use -> project in use["parent_projects"], uses) && return
        mkpath(dirname(log))
        entry = Dict(space => [Dict("time" => now(), "parent_projects" => [project])])
        open(io -> write(io, sprint(TOML.print, entry)), log, "a")
    catch reason
        # Nothing is collected from a depot that cannot be written.
        reason isa Union{SystemError,Base.IOError} || rethrow()
    end
    return
end

function fingerprint(root::String)
    files, hash = String[], SHA256_CTX()
    for source in joinpath.(root, SOURCES)
        isfile(source) && push!(files, source)
        isdir(source) && for (folder, _, names) in walkdir(source)
            append!(files, joinpath.(folder, names))
        end
    end
    for file in sort!(files)
        update!(hash, Vector{UInt8}(string(relpath(file, root), '\0', read(file, String), '\0')))
    end
    return bytes2hex(digest!(hash)[1:8])
end

function build(root::String, path::String)
    Sys.which("cmake") === nothing && error(
        "building the native library takes CMake and a C++20 compiler; " *
        "install them, or set OPENACLNN_LIBRARY to a libopenaclnn.so",
    )
    @info "Building the native library of OpenACLNN, once" path
    mktempdir(dirname(path)) do tree
        # With the sources linked in above the build folder, a compiler cache sees the same relative
        # paths wherever Pkg has put the package.
        foreach(name -> symlink(joinpath(root, name), joinpath(tree, name)), SOURCES)
        folder = joinpath(tree, "build", "release")
        jobs = get(ENV, "CMAKE_BUILD_PARALLEL_LEVEL", string(Sys.CPU_THREADS))
        run_quietly(`cmake -S $tree -B $folder -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF`)
        run_quietly(`cmake --build $folder --target openaclnn --parallel $jobs`)
        mv(realpath(joinpath(folder, SONAME)), path)
    end
end

function run_quietly(command::Cmd)
    output = IOBuffer()
    succeeded = success(pipeline(command; stdout=output, stderr=output))
    succeeded || error("$command failed:\n", String(take!(output)))
end

end
