# Copies between a DeviceArray and the host.

"Copies between two operands of one size and element type, and waits."
function transfer!(to::AbstractArray, from::AbstractArray)
    frame = take_frame()
    add_operand!(frame, to, true)
    add_operand!(frame, from, false)
    transfer!(frame)
    give_back(frame)
    return to
end

"`host` is contiguous."
function download!(host::AbstractArray{T}, device::AbstractArray{T}) where {T}
    transfer!(host, device)
    T === Bool && GC.@preserve host normalize_bools(Ptr{UInt8}(pointer(host)), length(host))
    return host
end

"To a device any byte but 0 is true. In Julia only 1 may be."
function normalize_bools(bytes::Ptr{UInt8}, count::Int)
    for i in 1:count
        unsafe_store!(bytes, min(unsafe_load(bytes, i), 0x01), i)
    end
end

download(A::AbstractArray{T}) where {T} = download!(Array{T}(undef, size(A)), A)

is_strided(A) = A isa Union{DenseArray,DeviceArray}
is_strided(A::PermutedDimsArray) = is_strided(parent(A))

function is_strided(A::SubArray)
    return is_strided(parent(A)) && parentindices(A) isa Tuple{Vararg{Union{Integer,AbstractRange}}}
end

function is_strided(A::Base.ReshapedArray)
    return parent(A) isa Union{DeviceArray,Base.FastContiguousSubArray} && is_strided(parent(A))
end

"`A` itself if it is on the host, and otherwise a copy there."
fetched(A) = !on_device(A) ? A : is_strided(A) ? download(A) : collect(A)

function DeviceArray(A::AbstractArray{T}) where {T}
    return transfer!(DeviceArray{T}(undef, size(A)), A isa Union{Array,DeviceArray} ? A : Array(A))
end

Base.copy(A::DeviceArray) = DeviceArray(A)
Base.Array(A::DeviceArray) = download(A)
Base.collect(A::DeviceArray) = download(A)

const DeviceView{T,N} = SubArray{T,N,<:Union{DeviceArray,Base.ReshapedArray{T,<:Any,<:DeviceArray}}}
const ReshapedOnDevice{T,N} = Base.ReshapedArray{T,N,<:Union{DeviceArray,DeviceView}}

# Base would fetch one element at a time.
Base.Array(A::Union{DeviceView,ReshapedOnDevice}) = fetched(A)

function Base.copyto!(device::DeviceArray{T}, host::Array{T}) where {T}
    transfer!(view(device, 1:length(host)), vec(host))
    return device
end

function Base.copyto!(host::Array{T}, device::DeviceArray{T}) where {T}
    download!(view(host, 1:length(device)), vec(device))
    return host
end

Base.getindex(A::DeviceArray, i::Int) = download(view(A, i:i))[1]

function Base.setindex!(A::DeviceArray{T}, value, i::Int) where {T}
    transfer!(view(A, i:i), T[value])
    return A
end
