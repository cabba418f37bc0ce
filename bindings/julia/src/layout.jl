"Where the elements of an array lie in `root`, which owns them. Offset and strides count bytes."
struct Layout
    root::AbstractArray
    offset::Int
    strides::Vector{Int}
end

@noinline function not_strided(@nospecialize(A))
    throw(ArgumentError("a $(typeof(A)) is no strided array of numbers; pass an Array or a view"))
end

# We follow Base's wrappers down to the root, because `pointer` and `strides` tell neither whose
# memory it is nor where it ends, and must not work on a DeviceArray.
layout(A) = not_strided(A)

function layout(A::Union{DenseArray,DeviceArray})
    return Layout(A, 0, Int[Base.size_to_strides(sizeof(eltype(A)), size(A)...)...])
end

function layout(A::SubArray)
    whole, indices = layout(parent(A)), parentindices(A)
    offset, strides = whole.offset, Int[]
    for (axis, index) in enumerate(indices)
        index isa Union{Integer,AbstractRange{<:Integer}} || not_strided(A)
        stride = get(whole.strides, axis, 0)
        offset += (Int(first(index)) - 1) * stride
        index isa Integer || push!(strides, Int(step(index)) * stride)
    end
    return Layout(whole.root, offset, strides)
end

function layout(A::PermutedDimsArray{<:Any,<:Any,permutation}) where {permutation}
    (; root, offset, strides) = layout(parent(A))
    return Layout(root, offset, Int[strides[axis] for axis in permutation])
end

# The adjoint of a complex array is left out: its elements are not those in memory.
function layout(A::Union{Transpose{<:Number},Adjoint{<:Real}})
    (; root, offset, strides) = layout(parent(A))
    return Layout(root, offset, [get(strides, 2, 0), strides[1]])
end

function layout(A::Base.ReshapedArray)
    whole = layout(parent(A))
    isempty(A) && return Layout(whole.root, 0, zeros(Int, ndims(A)))
    runs, strides = merged_axes(Int[size(parent(A))...], whole.strides), Int[]
    left, stride = 1, 0
    for extent in size(A)
        left == 1 && extent > 1 && ((left, stride) = popfirst!(runs))
        left % extent == 0 || not_strided(A)
        push!(strides, stride)
        left, stride = left ÷ extent, stride * extent
    end
    return Layout(whole.root, whole.offset, strides)
end

function layout(A::Base.ReinterpretArray{T,N,S}) where {T,N,S}
    (; root, offset, strides) = layout(parent(A))
    sizeof(T) == sizeof(S) && return Layout(root, offset, strides)
    N > length(strides) && return Layout(root, offset, [sizeof(T); strides])
    size(parent(A), 1) <= 1 || strides[1] == sizeof(S) || not_strided(A)
    rest = strides[2:end]
    return Layout(root, offset, N < length(strides) ? rest : [sizeof(T); rest])
end

"The fewest `(extent, stride)` pairs that walk the same elements in the same order, fastest first."
function merged_axes(extents::Vector{Int}, strides::Vector{Int})
    merged = Tuple{Int,Int}[]
    for (extent, stride) in zip(extents, strides)
        extent == 1 && continue
        if !isempty(merged) && prod(merged[end]) == stride
            merged[end] = (merged[end][1] * extent, merged[end][2])
        else
            push!(merged, (extent, stride))
        end
    end
    return merged
end
