# The arguments of one call, laid out as openaclnnRun takes them. Frames are used again, so that a
# call allocates nothing. Their vectors may move as they grow, so pointers are made last.

"An array of a frame. Its extents and then its strides are among the `words`."
struct Operand
    buffer::Ptr{Raw.openaclnnBuffer}
    data::Ptr{Cvoid}
    offset::Int
    first_extent::Int
    "Where its elements start among the `words`, or 0 if the frame does not hold them."
    first_element::Int
    rank::Int32
    data_type::Raw.aclDataType
end

@enum Content::UInt8 ABSENT ARRAYS NUMBERS TEXT OMITTED

"One argument: `count` operands or numbers from `first` on, or the text that is that root."
struct Slot
    content::Content
    first::Int
    count::Int
    "Where the library describes its results among the `forms`, or 0 if it is not to."
    first_form::Int
end

@kwdef mutable struct Frame
    const slots::Vector{Slot} = []
    const operands::Vector{Operand} = []
    const numbers::Vector{Raw.openaclnnNumber} = []
    const words::Vector{Int64} = []
    "What keeps the operands' memory and the texts alive."
    const roots::Vector{Any} = []
    const forms::Vector{Raw.openaclnnForm} = []
    const arrays::Vector{Raw.openaclnnArray} = []
    const arguments::Vector{Raw.openaclnnArgument} = []
    const failure::Failure = Failure()
end

# A task takes its frame out, so it may yield, move, or call again from an iterator. One that is
# lost to an exception is garbage.
const SPARE_FRAMES = AtomicMemory{Union{Nothing,Frame}}(undef, 64)
for i in eachindex(SPARE_FRAMES)
    @atomic SPARE_FRAMES[i] = nothing
end
const MOST_KEPT_WORDS = 2^16

spare_position() = mod1(Threads.threadid(), length(SPARE_FRAMES))

@noinline function take_frame()
    spare = @atomicswap SPARE_FRAMES[spare_position()] = nothing
    return spare === nothing ? Frame() : spare
end

@noinline function give_back(frame::Frame)
    length(frame.words) > MOST_KEPT_WORDS && return
    (; slots, operands, numbers, words, roots, forms) = frame
    foreach(empty!, (slots, operands, numbers, words, roots, forms))
    @atomic :release SPARE_FRAMES[spare_position()] = frame
    return
end

@noinline function add_slot!(frame::Frame, content::Content, first::Int, count::Int)
    push!(frame.slots, Slot(content, first, count, 0))
    return
end

"Ends an argument that consists of the last `count` operands."
function end_arrays!(frame::Frame, count::Int)
    return add_slot!(frame, ARRAYS, length(frame.operands) - count + 1, count)
end

function end_numbers!(frame::Frame, count::Int)
    return add_slot!(frame, NUMBERS, length(frame.numbers) - count + 1, count)
end

"Has the library describe the results of the argument at `position`."
function ask_for_forms!(frame::Frame, position::Int, count::Int=frame.slots[position].count)
    (; content, first) = frame.slots[position]
    frame.slots[position] = Slot(content, first, count, length(frame.forms) + 1)
    resize!(frame.forms, length(frame.forms) + count)
    return
end

function forms_of(frame::Frame, position::Int)
    (; first_form, count) = frame.slots[position]
    return frame.forms[first_form:(first_form + count - 1)]
end

"""
Julia's dimension for an axis of the library. Reversed, its row-major order is our column-major one.
`matrices` keeps the first two dimensions as rows and columns.
"""
function dimension_of(axis::Int, rank::Int, matrices::Bool)
    reversed = rank + 1 - axis
    return matrices && rank >= 2 && reversed <= 2 ? 3 - reversed : reversed
end

"Adds the extents, and the strides in elements. Returns where they start."
function add_axes!(frame::Frame, extents::Dims{N}, strides::Dims{N}, matrices::Bool) where {N}
    for values in (extents, strides), axis in 1:N
        push!(frame.words, values[dimension_of(axis, N, matrices)])
    end
    return length(frame.words) - 2N + 1
end

# Little is compiled for each type of array: what is not inlined depends on its root or its rank.
function add_operand!(frame::Frame, A, written::Bool, matrices::Bool=false)
    (; root, offset, strides) = checked_layout(A)
    written && root isa Base.CodeUnits && throw(ArgumentError("a string cannot be written to"))
    element_size = sizeof(eltype(A))
    place = locate!(frame, root, isempty(A) ? 0 : offset, element_size)
    return add_placed!(frame, place, data_type(eltype(A)), element_size, size(A), strides, matrices)
end

@noinline function add_placed!(frame, place, type, element_size, extents, strides, matrices)
    first_extent = add_axes!(frame, extents, in_elements(strides, extents, element_size), matrices)
    push!(frame.operands, Operand(place..., first_extent, 0, length(extents), type))
    return
end

# A stride that is never taken may be any number of bytes.
function in_elements(strides::Dims{N}, extents::Dims{N}, element_size::Int) where {N}
    is_empty = 0 in extents
    return map((stride, n) -> is_empty || n == 1 ? 1 : stride ÷ element_size, strides, extents)
end

"Keeps the memory of `root`, and gives the buffer, address and offset of its byte `offset`."
@noinline function locate!(frame::Frame, root::DenseArray{T}, offset::Int, _) where {T}
    owner = Base.cconvert(Ptr{T}, root)
    # The memory itself, which `resize!` cannot take away.
    push!(frame.roots, owner isa MemoryRef ? owner.mem : (root, owner))
    address = Ptr{Cvoid}(Base.unsafe_convert(Ptr{T}, owner))
    return Ptr{Raw.openaclnnBuffer}(C_NULL), address + offset, 0
end

@noinline function locate!(frame::Frame, root::DeviceArray, offset::Int, element_size::Int)
    offset % element_size == 0 ||
        refuse("a view at byte ", offset, " is not aligned for ", element_size, "-byte elements")
    push!(frame.roots, root.buffer)
    return live_handle(root.buffer), C_NULL, offset ÷ element_size
end

"Adds a dense operand whose elements are the `words` from `first` on."
@noinline function add_held_operand!(frame::Frame, type::Int32, extents::Dims, first::Int)
    steps = Base.size_to_strides(1, map(n -> max(n, 1), extents)...)
    first_extent = add_axes!(frame, extents, steps, false)
    operand = Operand(C_NULL, C_NULL, 0, first_extent, first, length(extents), type)
    push!(frame.operands, operand)
    return
end

"Adds a number as an operand with no dimensions."
function add_held_number!(frame::Frame, value::T) where {T<:Number}
    type, words, first = data_type(T), frame.words, length(frame.words) + 1
    resize!(words, length(words) + cld(sizeof(T), sizeof(Int64)))
    GC.@preserve words unsafe_store!(Ptr{T}(pointer(words, first)), value)
    return add_held_operand!(frame, type, (), first)
end

"Makes `arrays` and `arguments`, which hold while the frame is preserved and does not grow."
function seal!(frame::Frame)
    (; arrays, arguments, words) = frame
    resize!(arrays, length(frame.operands))
    for (i, operand) in enumerate(frame.operands)
        (; buffer, offset, first_extent, first_element, rank, data_type) = operand
        data = first_element == 0 ? operand.data : Ptr{Cvoid}(pointer(words, first_element))
        shape, strides = pointer(words, first_extent), pointer(words, first_extent + rank)
        arrays[i] = Raw.openaclnnArray(buffer, data, offset, shape, strides, rank, data_type)
    end
    resize!(arguments, length(frame.slots))
    for (i, (; content, first, count, first_form)) in enumerate(frame.slots)
        arguments[i] = Raw.openaclnnArgument(
            content == ARRAYS ? pointer(arrays, first) : C_NULL,
            content == NUMBERS ? pointer(frame.numbers, first) : C_NULL,
            Cstring(content == TEXT ? pointer(frame.roots[first]::String) : Ptr{UInt8}(C_NULL)),
            count,
            first_form == 0 ? C_NULL : pointer(frame.forms, first_form),
        )
    end
    return
end

@noinline function run!(frame::Frame, name::String, stream::Union{Nothing,Stream})
    (; arguments, failure) = frame
    queue = something(stream, C_NULL)
    attempt() = Raw.openaclnnRun(name, arguments, length(arguments), queue, failure)
    GC.@preserve frame begin
        seal!(frame)
        status = attempt()
        if status == Raw.ACL_ERROR_RT_MEMORY_ALLOCATION
            GC.gc(true)  # Garbage may hold the room that a workspace or a staged array needs.
            status = attempt()
        end
    end
    status == Raw.ACL_SUCCESS || throw(AclError(failure))
    return
end

function infer!(frame::Frame, name::String)
    GC.@preserve frame begin
        seal!(frame)
        check(Raw.openaclnnInferOutputs, name, frame.arguments, length(frame.arguments))
    end
end

"Copies the frame's second operand into its first."
function transfer!(frame::Frame)
    (; arrays, failure) = frame
    GC.@preserve frame begin
        seal!(frame)
        status = Raw.openaclnnCopy(pointer(arrays, 1), pointer(arrays, 2), failure)
    end
    status == Raw.ACL_SUCCESS || throw(AclError(failure))
    return
end
