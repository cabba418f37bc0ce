"""
Finds or builds the native library, and calls into it.
"""
module Library

using FileWatching: mkpidlock
using Libdl: RTLD_LOCAL, RTLD_NOLOAD, RTLD_NOW, dlopen, dlpath, dlsym
using SHA: SHA256_CTX, digest!, update!

const SONAME = "libopenaclnn.so.0"

# What the native build reads, from the root of the package.
const SOURCES = ("CMakeLists.txt", "cmake", "include", "src")

# `pkgdir` and `pkgversion` do not work for a package whose entry file is outside `src`.
package_root() = dirname(dirname(dirname(dirname(pathof(parentmodule(@__MODULE__))))))

function package_version()
    project = read(joinpath(package_root(), "Project.toml"), String)
    return VersionNumber(match(r"^version = \"(.+)\""m, project)[1])
end

"An address that is looked up at its first use. Julia does not keep it in a precompiled image."
mutable struct LazyAddress
    @atomic value::Ptr{Cvoid}
    LazyAddress() = new(C_NULL)
end

const HANDLE = LazyAddress()
const LOADING = ReentrantLock()

"Loads the library once. After that it never yields. A failed attempt may be repeated."
function handle()
    if (@atomic HANDLE.value) == C_NULL
        @lock LOADING if (@atomic HANDLE.value) == C_NULL
            @atomic HANDLE.value = require_version(load())
        end
    end
    return @atomic HANDLE.value
end

# Through the handle, since the vendor's functions of the same names may be in the global scope.
function resolve(address::LazyAddress, name::Symbol)
    value = @atomic address.value
    return value == C_NULL ? (@atomic address.value = dlsym(handle(), name)) : value
end

"""
    @native name(argument::Type, ...)::Type

Defines a function that calls the library. Other threads may collect garbage meanwhile.
"""
macro native(signature)
    call, result = signature.args
    name, parameters... = call.args
    address = gensym(:address)
    foreign = Expr(:(::), Expr(:call, Expr(:$, address), parameters...), result)
    definition = quote
        Base.@__doc__ function $name($((parameter.args[1] for parameter in parameters)...))
            $address = $resolve($(LazyAddress()), $(QuoteNode(name)))
            return @ccall gc_safe = true $foreign
        end
    end
    return esc(definition)
end

function load()
    loaded = dlopen(SONAME, RTLD_NOW | RTLD_NOLOAD; throw_error=false)
    loaded === nothing || return loaded
    path = get(ENV, "OPENACLNN_LIBRARY", "")
    isempty(path) && return dlopen(bundled(), RTLD_NOW | RTLD_LOCAL)
    try
        return dlopen(path, RTLD_NOW | RTLD_LOCAL)
    catch reason
        error("cannot load OPENACLNN_LIBRARY=$path: ", sprint(showerror, reason))
    end
end

# The ABI only grows, so any version from ours on will do.
function require_version(library::Ptr{Cvoid})
    getter = dlsym(library, :openaclnnGetVersion; throw_error=false)
    getter === nothing && error("$(dlpath(library)) is not openaclnn")
    found = VersionNumber(unsafe_string(@ccall $getter()::Cstring))
    needed = package_version()
    found >= needed || error("$(dlpath(library)) is version $found, but $needed is needed")
    return library
end

"The library that the bundled sources give. It is built once for each state of them."
function bundled()
    name = joinpath("openaclnn", "$(Sys.MACHINE)-$(fingerprint())", SONAME)
    for depot in DEPOT_PATH
        isfile(joinpath(depot, name)) && return joinpath(depot, name)
    end
    path = joinpath(first(DEPOT_PATH), name)
    mkpath(dirname(path))
    mkpidlock("$path.pid"; stale_age=60) do
        isfile(path) || build(path)
    end
    return path
end

function fingerprint()
    root, files, hash = package_root(), String[], SHA256_CTX()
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

function build(path::String)
    Sys.which("cmake") === nothing && error(
        "building the native library takes CMake and a C++20 compiler; " *
        "install them, or set OPENACLNN_LIBRARY to a libopenaclnn.so",
    )
    @info "Building the native library of OpenACLNN, once" path
    mktempdir(dirname(path)) do tree
        # With the sources linked in above the build folder, a compiler cache sees the same relative
        # paths wherever Pkg has put the package.
        foreach(name -> symlink(joinpath(package_root(), name), joinpath(tree, name)), SOURCES)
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
