"""
Finds the native library, and calls into it.
"""
module Library

using Libdl: RTLD_LOCAL, RTLD_NOLOAD, RTLD_NOW, dlopen, dlpath, dlsym
using ..Bundled: Bundled, PROJECT, SONAME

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

"A function of the library. Other threads may collect garbage while it runs."
struct Native{Result,Parameters<:Tuple,N} <: Function
    name::Symbol
    address::LazyAddress

    function Native(name::Symbol, @nospecialize(result), @nospecialize(parameters...))
        return new{result,Tuple{parameters...},length(parameters)}(name, LazyAddress())
    end
end

Base.nameof(f::Native) = f.name
Base.show(io::IO, f::Native) = print(io, f.name)
Base.show(io::IO, ::MIME"text/plain", f::Native) = print(io, f.name, " (C function)")

@generated function (f::Native{Result,Parameters,N})(
    arguments::Vararg{Any,N}
) where {Result,Parameters,N}
    typed = (:(arguments[$i]::$T) for (i, T) in enumerate(fieldtypes(Parameters)))
    return quote
        address = resolve(f.address, f.name)
        return @ccall gc_safe = true $(Expr(:$, :address))($(typed...))::$Result
    end
end

"""
    @native name(argument::Type, ...)::Type

Declares a function of the library. A method for each would take far longer to precompile.
"""
macro native(signature)
    call, result = signature.args
    name, parameters... = call.args
    types = (parameter.args[2] for parameter in parameters)
    return esc(:(const $name = $Native($(QuoteNode(name)), $result, $(types...))))
end

function load()
    loaded = dlopen(SONAME, RTLD_NOW | RTLD_NOLOAD; throw_error=false)
    loaded === nothing || return loaded
    path = get(ENV, "OPENACLNN_LIBRARY", "")
    isempty(path) && return dlopen(Bundled.library(), RTLD_NOW | RTLD_LOCAL)
    try
        return dlopen(path, RTLD_NOW | RTLD_LOCAL)
    catch reason
        error("cannot load OPENACLNN_LIBRARY=$path: ", sprint(showerror, reason))
    end
end

function require_version(library::Ptr{Cvoid})
    getter = dlsym(library, :openaclnnGetVersion; throw_error=false)
    getter === nothing && error("$(dlpath(library)) is not openaclnn")
    found = VersionNumber(unsafe_string(@ccall $getter()::Cstring))
    is_compatible(found, PROJECT.version) || error(
        "$(dlpath(library)) is version $found, but this package needs " *
        "$(PROJECT.version) or a later $(PROJECT.version.major).x",
    )
    return library
end

# Within a major version the ABI only grows.
function is_compatible(found::VersionNumber, needed::VersionNumber)
    return found.major == needed.major && found >= needed
end

end
