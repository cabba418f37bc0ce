"Where the elements of an array lie in `root`, which owns them. Offset and strides count bytes."
struct Layout{R,N}
    root::R
    offset::Int
    strides::NTuple{N,Int}
end

@noinline function not_strided(@nospecialize(A))
    throw(ArgumentError("a $(typeof(A)) is no strided array of numbers; pass an Array or a view"))
end

# We follow Base's wrappers down to the root, because `pointer` and `strides` tell neither whose
# memory it is nor where it ends, and must not work on a DeviceArray.
layout(A) = not_strided(A)

function layout(A::Union{DenseArray,DeviceArray})
    return Layout(A, 0, Base.size_to_strides(sizeof(eltype(A)), size(A)...))
end

function layout(A::SubArray)
    whole = layout(parent(A))
    offset, strides = indexed(A, whole.offset, whole.strides, parentindices(A))
    return Layout(whole.root, offset, strides)
end

"The offset and the strides that are left after `indices`."
indexed(_, offset::Int, strides::Tuple, ::Tuple{}) = offset, ()

function indexed(A, offset::Int, strides::Tuple, indices::Tuple)
    index = first(indices)
    index isa Union{Integer,AbstractRange{<:Integer}} || not_strided(A)
    stride, others = isempty(strides) ? (0, ()) : (first(strides), Base.tail(strides))
    offset, kept = indexed(A, offset + (Int(first(index)) - 1) * stride, others, Base.tail(indices))
    return offset, index isa Integer ? kept : (Int(step(index)) * stride, kept...)
end

function layout(A::PermutedDimsArray{<:Any,<:Any,permutation}) where {permutation}
    (; root, offset, strides) = layout(parent(A))
    return Layout(root, offset, map(axis -> strides[axis], permutation))
end

# The adjoint of a complex array is left out: its elements are not those in memory.
function layout(A::Union{Transpose{<:Number},Adjoint{<:Real}})
    (; root, offset, strides) = layout(parent(A))
    return Layout(root, offset, (get(strides, 2, 0), strides[1]))
end

function layout(A::Base.ReshapedArray)
    whole, strides = layout(parent(A)), map(zero, size(A))
    isempty(A) && return Layout(whole.root, 0, strides)
    # Of the parent's axes up to `taken`, `left` evenly spaced elements are yet to be given out.
    taken, left, stride = 0, 1, 0
    for (axis, extent) in enumerate(size(A))
        while left % extent != 0
            taken += 1
            size(parent(A), taken) == 1 && continue
            left == 1 && (stride = whole.strides[taken])
            left * stride == whole.strides[taken] || not_strided(A)
            left *= size(parent(A), taken)
        end
        strides = Base.setindex(strides, stride, axis)
        left, stride = left ÷ extent, stride * extent
    end
    return Layout(whole.root, whole.offset, strides)
end

function layout(A::Base.ReinterpretArray{T,N,S}) where {T,N,S}
    (; root, offset, strides) = layout(parent(A))
    sizeof(T) == sizeof(S) && return Layout(root, offset, strides)
    N > length(strides) && return Layout(root, offset, (sizeof(T), strides...))
    size(parent(A), 1) <= 1 || strides[1] == sizeof(S) || not_strided(A)
    rest = Base.tail(strides)
    return Layout(root, offset, N < length(strides) ? rest : (sizeof(T), rest...))
end

"The layout of an operand, which is known to stay within its root."
function checked_layout(A)
    A isa AbstractArray || not_strided(A)
    data_type(eltype(A))
    Base.require_one_based_indexing(A)
    placed = layout(A)
    low, high = byte_range(placed.offset, size(A), placed.strides, sizeof(eltype(A)))
    0 <= low && high <= length(placed.root) * sizeof(eltype(placed.root)) ||
        throw(ArgumentError("a view reaches outside its parent; has that been resized?"))
    return placed
end

"Where the lowest element starts and the highest ends. Both are 0 if there are none."
@noinline function byte_range(offset::Int, extents::Dims{N}, strides::Dims{N}, size::Int) where {N}
    0 in extents && return Int128(0), Int128(0)
    low = high = Int128(offset)
    for (extent, stride) in zip(extents, strides)
        extent == 1 || stride % size == 0 || splits_elements(stride, size)
        reach = widemul(extent - 1, stride)
        low, high = low + min(reach, 0), high + max(reach, 0)
    end
    return low, high + size
end

@noinline function splits_elements(stride::Int, size::Int)
    throw(ArgumentError("a stride of $stride bytes splits $size-byte elements"))
end

"The bytes that an array spans: addresses if `space` is 0, and otherwise offsets in that buffer."
struct Footprint
    space::UInt
    start::UInt
    stop::UInt
end

function footprint(A)
    (; root, offset, strides) = checked_layout(A)
    low, high = byte_range(offset, size(A), strides, sizeof(eltype(A)))
    base = UInt(root isa DeviceArray ? root.buffer.host_address : pointer(root))
    space = root isa DeviceArray && base == 0 ? UInt(live_handle(root.buffer)) : UInt(0)
    return Footprint(space, base + low, base + high)
end
