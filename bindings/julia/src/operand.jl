for (T, name) in (
    Bool => :ACL_BOOL,
    Int8 => :ACL_INT8,
    Int16 => :ACL_INT16,
    Int32 => :ACL_INT32,
    Int64 => :ACL_INT64,
    UInt8 => :ACL_UINT8,
    UInt16 => :ACL_UINT16,
    UInt32 => :ACL_UINT32,
    UInt64 => :ACL_UINT64,
    Float16 => :ACL_FLOAT16,
    Core.BFloat16 => :ACL_BF16,
    Float32 => :ACL_FLOAT,
    Float64 => :ACL_DOUBLE,
    ComplexF32 => :ACL_COMPLEX64,
    ComplexF64 => :ACL_COMPLEX128,
)
    @eval data_type(::Type{$T}) = Raw.$name
end
data_type(T::Type) = throw(ArgumentError("no operator takes elements of type $T"))

"An array as an operator sees it. Axes are in Julia's order; all else counts bytes."
mutable struct Operand
    "What keeps the memory alive: a `Buffer` if it is on the device."
    const owner::Any
    const data_type::Raw.aclDataType
    const element_size::Int
    const extents::Vector{Int}
    const strides::Vector{Int}
    "The smallest range that holds the elements, which is empty if there are none."
    const start::Ptr{UInt8}
    const span::Int
    "From `start` to the first element."
    const offset::Int
    const written::Bool
    "What the library gets for `start`: itself, or its copy on the device."
    address::Ptr{UInt8}
end

on_device(operand::Operand) = operand.owner isa Buffer
on_device(A::AbstractArray) = A isa DeviceArray || (parent(A) !== A && on_device(parent(A)))

input(A) = operand(A, false)
output(A) = operand(A, true)
inputs(arrays) = Operand[input(A) for A in arrays]
outputs(arrays) = Operand[output(A) for A in arrays]

function operand(A, written::Bool)
    A isa AbstractArray || not_strided(A)
    type = data_type(eltype(A))
    Base.require_one_based_indexing(A)
    return Operand(layout(A), type, sizeof(eltype(A)), Int[size(A)...], written)
end

# The owner is the array's memory itself, which `resize!` on another task cannot take away.
function storage(root::DenseArray{T}) where {T}
    owner = Base.cconvert(Ptr{T}, root)
    return owner, Ptr{UInt8}(Base.unsafe_convert(Ptr{T}, owner)), length(root) * sizeof(T)
end

function storage(root::DeviceArray)
    address = pointer(root.buffer)
    return root.buffer, address, address == C_NULL ? 0 : root.buffer.size
end

function Operand(layout::Layout, type::Int32, size::Int, extents::Vector{Int}, written::Bool)
    (; root, strides) = layout
    written && root isa Base.CodeUnits && throw(ArgumentError("a string cannot be written to"))
    if length(extents) > Raw.OPENACLNN_MAX_RANK
        refuse("an array has ", length(extents), " axes; the limit is ", Raw.OPENACLNN_MAX_RANK)
    end
    owner, base, capacity = storage(root)::Tuple{Any,Ptr{UInt8},Int}
    if 0 in extents
        return Operand(owner, type, size, extents, fill!(strides, size), base, 0, 0, written, base)
    end

    low = high = Int128(layout.offset)
    for (axis, extent) in enumerate(extents)
        extent == 1 && (strides[axis] = size)
        strides[axis] % size == 0 ||
            throw(ArgumentError("a stride of $(strides[axis]) bytes splits $size-byte elements"))
        reach = widemul(extent - 1, strides[axis])
        low, high = low + min(reach, 0), high + max(reach, 0)
    end
    0 <= low && high + size <= capacity ||
        throw(ArgumentError("a view reaches outside its parent; has that been resized?"))
    start, span, offset = base + Int(low), Int(high + size - low), Int(layout.offset - low)
    return Operand(owner, type, size, extents, strides, start, span, offset, written, start)
end

"The positions in `operands` of each chain of overlapping ranges. Empty operands are left out."
function overlapping_groups(operands::Vector{Operand})
    order = sort!(findall(operand -> operand.span > 0, operands); by=i -> UInt(operands[i].start))
    groups, stop = Vector{Int}[], Ptr{UInt8}(C_NULL)
    for i in order
        (; start, span) = operands[i]
        start < stop ? push!(last(groups), i) : push!(groups, [i])
        stop = max(stop, start + span)
    end
    return groups
end
