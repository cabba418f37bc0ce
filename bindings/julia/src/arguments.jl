# The kinds of argument that `Pass` makes for `run_operator`, and how each enters a frame.

"An array, or a number that stands for one with no dimensions. See `dimension_of` for `matrices`."
struct Input{A}
    value::A
    written::Bool
    matrices::Bool
end

struct Inputs{L}
    value::L
end

"Indices within `1:bound`, or equal to `exempt`. They reach the library counted from 0."
struct Indices{A}
    name::String
    value::A
    bound::Int
    exempt::Union{Nothing,Int}
end

"A collection, of which `convert(label, item)` makes each number."
struct Numbers{V,F}
    name::String
    value::V
    convert::F
    reversed::Bool
end

"What an operator writes and returns. With `undef` for its value, that is yet to be allocated."
abstract type Destination{A} end

struct Output{A} <: Destination{A}
    value::A
    matrices::Bool
end

struct Outputs{L} <: Destination{L}
    value::L
end

"Positions, which the library counts from 0. Along `coordinates`, unless 0, it reverses them too."
struct Positions{A} <: Destination{A}
    name::String
    value::A
    coordinates::Int
end

holding(output::Output, value) = Output(value, output.matrices)
holding(::Outputs, value) = Outputs(value)
holding(positions::Positions, value) = Positions(positions.name, value, positions.coordinates)

"Names a member of a collection, but makes no string unless a message needs it."
struct Member
    name::String
    position::Int
end

Base.print(io::IO, member::Member) = print(io, member.name, '[', member.position, ']')

add!(frame::Frame, ::Nothing) = add_slot!(frame, ABSENT, 0, 0)

function add!(frame::Frame, text::String)
    push!(frame.roots, text)
    return add_slot!(frame, TEXT, length(frame.roots), 1)
end

function add!(frame::Frame, number::Raw.openaclnnNumber)
    push!(frame.numbers, number)
    return end_numbers!(frame, 1)
end

function add!(frame::Frame, (; name, value, convert, reversed)::Numbers)
    numbers, before = frame.numbers, length(frame.numbers)
    add(item) = push!(numbers, convert(Member(name, length(numbers) - before + 1), item))
    if value isa Tuple
        map(add, value)  # A loop would box items of several types.
    else
        for item in value
            add(item)
        end
    end
    reversed && reverse!(numbers, before + 1)
    return end_numbers!(frame, length(numbers) - before)
end

function add!(frame::Frame, (; value, written, matrices)::Input)
    if value isa Number && !written
        add_held_number!(frame, value)
    else
        add_operand!(frame, value, written, matrices)
    end
    return end_arrays!(frame, 1)
end

function add!(frame::Frame, list::Union{Inputs,Outputs})
    count = 0
    for A in list.value
        add_operand!(frame, A, list isa Outputs)
        count += 1
    end
    return end_arrays!(frame, count)
end

function require_index(label, index, bound::Int)
    index isa Integer && !(index isa Bool) || wrong_type(label, index, "an index")
    1 <= index <= bound || refuse_as(:index, label, " is ", index, ", outside 1:", bound)
    return Int(index)
end

# Checked here, because to some operators 0 would become -1, the last element.
function add!(frame::Frame, (; name, value, bound, exempt)::Indices)
    value isa Union{AbstractArray,Integer} || wrong_type(name, value, "an array of indices")
    extents, words = size(value), frame.words
    first = length(words) + 1
    for (i, index) in enumerate(fetched(value))
        is_exempt = index isa Integer && index == exempt
        push!(words, (is_exempt ? Int(index) : require_index(Member(name, i), index, bound)) - 1)
    end
    length(words) - first + 1 == prod(extents) || refuse(name, " changed while it was read")
    add_held_operand!(frame, Raw.ACL_INT64, extents, first)
    return end_arrays!(frame, 1)
end

function add!(frame::Frame, output::Output)
    add_operand!(frame, output.value, true, output.matrices)
    return end_arrays!(frame, 1)
end

function add!(frame::Frame, (; name, value)::Positions)
    add_operand!(frame, value, true)
    eltype(value) in (Int32, Int64) ||
        refuse_as(:type, name, " holds ", eltype(value), ", but positions are Int32 or Int64")
    return end_arrays!(frame, 1)
end
