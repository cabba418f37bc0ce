"""
    AclError <: Exception

A refused or failed call, with the `status` of the C API and a `message` that names the cause. A
refused operator has written nothing.

Its `kind` is `:value`, `:type`, `:index`, `:memory`, `:unimplemented` or `:other`. Test that: one
status covers several kinds, and the wording of a message may change.
"""
struct AclError <: Exception
    status::Int32
    message::String
    kind::Symbol
    "Whether the library wrote the message, and not this package."
    native::Bool
end

AclError(status, message, kind=:other) = AclError(status, message, kind, false)

function Base.showerror(io::IO, error::AclError)
    name = unsafe_string(Raw.openaclnnGetStatusName(error.status))
    print(io, "AclError: ", error.message, " (", name, ", ", error.status, ")")
    of_operands = error.status in (Raw.ACLNN_ERR_PARAM_INVALID, Raw.ACLNN_ERR_INNER_TILING_ERROR)
    if error.native && of_operands
        print(io, "\nThe library counts from 0, and lists extents in reverse order.")
    end
end

refuse(message...) = refuse_as(:value, message...)

function refuse_as(kind::Symbol, message...)
    throw(AclError(Raw.ACLNN_ERR_PARAM_INVALID, string(message...), kind))
end

const KINDS = Dict(
    Raw.OPENACLNN_ERROR_VALUE => :value,
    Raw.OPENACLNN_ERROR_TYPE => :type,
    Raw.OPENACLNN_ERROR_INDEX => :index,
    Raw.OPENACLNN_ERROR_MEMORY => :memory,
    Raw.OPENACLNN_ERROR_UNIMPLEMENTED => :unimplemented,
)

# The message and the current context belong to a thread, and a task may move to another whenever it
# yields. So nothing may yield between a call and the calls that come with it.
function recent_error(status::Integer)
    kind = get(KINDS, Raw.openaclnnGetLastErrorKind(), :other)
    text = Raw.aclGetRecentErrMsg()
    text == C_NULL && return AclError(status, "the call failed and left no message", kind)
    return AclError(status, rstrip(unsafe_string(text)), kind, true)
end

failure(status::Integer) = status == Raw.ACL_SUCCESS ? nothing : recent_error(status)

raise(::Nothing) = nothing
raise(error::AclError) = throw(error)

function current_context()
    context = Ref{Raw.aclrtContext}(C_NULL)
    return failure(Raw.aclrtGetCurrentContext(context)) === nothing ? context[] : C_NULL
end

"Opens the device that the program has chosen, or device 0, for the life of the process."
function start_runtime()
    error = failure(Raw.aclInit(C_NULL))
    error === nothing || error.status == Raw.ACL_ERROR_REPEAT_INITIALIZE || return error
    device, previous = Ref{Int32}(0), current_context()
    previous == C_NULL || failure(Raw.aclrtGetDevice(device))
    started = something(failure(Raw.aclrtSetDevice(device[])), current_context())
    previous == C_NULL || failure(Raw.aclrtSetCurrentContext(previous))
    return started
end

const CONTEXT = OncePerProcess{Union{Raw.aclrtContext,AclError}}(start_runtime)

"""
Calls a function of `Raw` in the package's context, and returns its `AclError` or `nothing`. A
context that the program had set comes back after.
"""
function attempt(f::F, arguments::Vararg{Any,N}) where {F,N}
    Library.handle()  # first, so that `CONTEXT` is not spoilt if the library cannot be had
    ours = CONTEXT()
    ours isa AclError && return ours
    previous = current_context()
    previous == ours && return failure(f(arguments...))
    error = failure(Raw.aclrtSetCurrentContext(ours))
    error === nothing || return error
    error = failure(f(arguments...))
    previous == C_NULL || failure(Raw.aclrtSetCurrentContext(previous))
    return error
end

check(f::F, arguments::Vararg{Any,N}) where {F,N} = raise(attempt(f, arguments...))
