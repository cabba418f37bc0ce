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
        all(>=(0), dims) && sizeof(T) * prod(n -> big(max(n, 1)), dims; init=1) <= typemax(Int) ||
            throw(ArgumentError("invalid DeviceArray dimensions $dims"))
        release_abandoned()
        relieve_pressure()
        return new{T,N}(Buffer(sizeof(T) * prod(dims)), dims)
    end
end

function DeviceArray{T}(::UndefInitializer, dims::Integer...) where {T}
    return DeviceArray{T}(undef, map(Int, dims))
end

DeviceArray(A::AbstractArray{T}) where {T} = copyto!(DeviceArray{T}(undef, size(A)), as_array(A))

as_array(A::AbstractArray) = A isa Array ? A : Array(A)

Base.size(A::DeviceArray) = A.dims
Base.IndexStyle(::Type{<:DeviceArray}) = IndexLinear()
Base.copy(A::DeviceArray) = DeviceArray(A)
Base.dataids(A::DeviceArray) = (objectid(A.buffer),)

# A copy of the fields would share memory that the original frees.
function Base.deepcopy_internal(A::DeviceArray, copies::IdDict)
    return get!(() -> copy(A), copies, A)::typeof(A)
end

"Runs `transfer(device, host, bytes)` on `count` elements, from `device[first]` and `host[1]` on."
function exchange(transfer, device::DeviceArray{T}, first, host::Array{T}, count) where {T}
    checkbounds(device, first:(first + count - 1))
    checkbounds(host, 1:count)
    buffer, memory = device.buffer, host.ref
    wait_for(buffer)
    GC.@preserve buffer memory begin
        count > 0 && pointer(buffer) == C_NULL && refuse("the DeviceArray has been finalized")
        transfer(pointer(buffer) + (first - 1) * sizeof(T), pointer(host), count * sizeof(T))
    end
    return
end

function read_into!(host::Array{T}, device::DeviceArray{T}, first::Int, count::Int) where {T}
    exchange(device, first, host, count) do from, to, bytes
        download(to, from, bytes)
        T === Bool && normalize_bools(Ptr{UInt8}(to), bytes)
    end
    return host
end

"To a device any byte but 0 is true. In Julia only 1 may be."
function normalize_bools(bytes::Ptr{UInt8}, count::Int)
    for i in 1:count
        unsafe_store!(bytes, min(unsafe_load(bytes, i), 0x01), i)
    end
end

function Base.copyto!(device::DeviceArray{T}, host::Array{T}) where {T}
    exchange(upload, device, 1, host, length(host))
    return device
end

function Base.copyto!(host::Array{T}, device::DeviceArray{T}) where {T}
    return read_into!(host, device, 1, length(device))
end

Base.Array(A::DeviceArray{T}) where {T} = copyto!(Array{T}(undef, size(A)), A)
Base.collect(A::DeviceArray) = Array(A)

Base.getindex(A::DeviceArray{T}, i::Int) where {T} = read_into!(Array{T}(undef), A, i, 1)[]

function Base.setindex!(A::DeviceArray{T}, value, i::Int) where {T}
    exchange(upload, A, i, T[value], 1)
    return A
end
