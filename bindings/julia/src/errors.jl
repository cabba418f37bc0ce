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

refuse(@nospecialize(message...)) = refuse_as(:value, message...)

@noinline Base.@nospecializeinfer function refuse_as(kind::Symbol, @nospecialize(message...))
    throw(AclError(Raw.ACLNN_ERR_PARAM_INVALID, string(message...), kind))
end

function wrong_type(name, @nospecialize(value), needed)
    return refuse_as(:type, name, " is of type ", typeof(value), ", not ", needed)
end

const KINDS = Dict(
    Raw.OPENACLNN_ERROR_VALUE => :value,
    Raw.OPENACLNN_ERROR_TYPE => :type,
    Raw.OPENACLNN_ERROR_INDEX => :index,
    Raw.OPENACLNN_ERROR_MEMORY => :memory,
    Raw.OPENACLNN_ERROR_UNIMPLEMENTED => :unimplemented,
)

"Room for an `openaclnnError`. It is bytes, since a tuple of that length is slow to compile."
struct Failure
    bytes::Memory{UInt8}
    Failure() = new(Memory{UInt8}(undef, sizeof(Raw.openaclnnError)))
end

function Base.unsafe_convert(::Type{Ptr{Raw.openaclnnError}}, failure::Failure)
    return Ptr{Raw.openaclnnError}(pointer(failure.bytes))
end

@noinline function AclError(failure::Failure)
    field(i) = pointer(failure.bytes) + fieldoffset(Raw.openaclnnError, i)
    GC.@preserve failure begin
        status, kind = unsafe_load(Ptr{Int32}(field(1))), unsafe_load(Ptr{Int32}(field(2)))
        return AclError(status, rstrip(unsafe_string(field(3))), get(KINDS, kind, :other), true)
    end
end

"Calls a function of `Raw` that describes its failure in a last argument, and throws that."
function check(f, arguments...)
    failure = Failure()
    f(arguments..., failure) == Raw.ACL_SUCCESS || throw(AclError(failure))
    return
end

"The failure of any other function. It belongs to the thread, so nothing may yield before this."
function recent_error(status::Integer)
    kind = get(KINDS, Raw.openaclnnGetLastErrorKind(), :other)
    text = Raw.aclGetRecentErrMsg()
    text == C_NULL && return AclError(status, "the call failed and left no message", kind)
    return AclError(status, rstrip(unsafe_string(text)), kind, true)
end
