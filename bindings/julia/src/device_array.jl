"""
    DeviceArray(A::AbstractArray)
    DeviceArray{T}(undef, dims...)

A column-major array that stays in device memory between calls. `Array(D)` copies it back.

Operators take it, and strided views of it, beside host arrays. Reading it, or using it on another
stream, first waits for its queued work. Indexing makes one transfer for each element, so generic
code works, but slowly. The garbage collector frees it.
"""
struct DeviceArray{T,N} <: AbstractArray{T,N}
    buffer::Buffer
    dims::Dims{N}

    function DeviceArray{T}(::UndefInitializer, dims::Dims{N}) where {T,N}
        data_type(T)
        is_countable(sizeof(T), dims) ||
            throw(ArgumentError("invalid DeviceArray dimensions $dims"))
        # Only the bytes 0 and 1 are a valid Bool.
        return new{T,N}(Buffer(sizeof(T) * prod(dims), T === Bool), dims)
    end
end

function is_countable(bytes::Int, dims::Dims)
    for extent in dims
        bytes, overflows = Base.Checked.mul_with_overflow(bytes, max(extent, 1))
        (extent < 0 || overflows) && return false
    end
    return true
end

function DeviceArray{T}(::UndefInitializer, dims::Integer...) where {T}
    return DeviceArray{T}(undef, map(Int, dims))
end

Base.size(A::DeviceArray) = A.dims
Base.IndexStyle(::Type{<:DeviceArray}) = IndexLinear()

# Where the host can reach it, this is the identity of its `host_array` too.
function Base.dataids(A::DeviceArray)
    address = A.buffer.host_address
    return (address == C_NULL ? objectid(A.buffer) : UInt(address),)
end

# A copy of the fields would share memory that the original frees.
function Base.deepcopy_internal(A::DeviceArray, copies::IdDict)
    return get!(() -> copy(A), copies, A)::typeof(A)
end

on_device(A::AbstractArray) = A isa DeviceArray || (parent(A) !== A && on_device(parent(A)))
on_device(_) = false

"""
    OpenACLNN.host_array(D::DeviceArray) -> Union{Array,Nothing}

An `Array` that shares the memory of `D` and keeps it alive, or `nothing` if the host cannot reach
that: on an NPU, and in strict mode. Where it can, no work is ever left queued.
"""
function host_array(D::DeviceArray{T}) where {T}
    buffer = D.buffer
    buffer.host_address == C_NULL && return nothing
    live_handle(buffer)
    A = unsafe_wrap(Array, Ptr{T}(buffer.host_address), size(D))
    isempty(A) && return A
    # Every view and reshape of `A` holds its `mem`. That a finalizer refers to the buffer would not
    # keep the buffer's own from running, so it is counted.
    @atomic buffer.owners += 1
    finalizer(_ -> release(buffer), A.ref.mem)
    return A
end
