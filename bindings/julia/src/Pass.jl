"""
Turns what a caller gives into arguments for `run_operator`. Each function is one way to read a
parameter; generator/emitters/julia_forms.toml says which applies to which in `Ops`.
"""
module Pass

using ..OpenACLNN: Indices, Input, Inputs, Numbers, Output, Outputs, Positions, Raw
using ..OpenACLNN: data_type, on_device, refuse, refuse_as, require_index, wrong_type

# Arrays

input(A) = Input(A, false, false)
updated(A) = Input(A, true, false)
inputs(arrays) = Inputs(arrays)
output(A) = Output(A, false)
outputs(arrays) = Outputs(arrays)

input_matrices(A) = Input(A, false, true)
output_matrices(A) = Output(A, true)

# The library overlooks extents of 1 in an output. One more or less at the front would have us swap
# the wrong two dimensions, and so transpose the result.
function output_matrices_like(name, A, model)
    if A isa AbstractArray && model isa AbstractArray
        given, needed = (size(A, 1), size(A, 2)), (size(model, 1), size(model, 2))
        given == needed || refuse(name, " has matrices of size ", given, ", but needs ", needed)
    end
    return output_matrices(A)
end

# A comparison in Base gives a BitArray.
mask(A) = input(A isa BitArray ? Array(A) : A)

"One number for each member of a list, where the operator takes those in an array."
vector(values) = input(on_device(values) || values isa Array{<:Base.HWReal} ? values : [values...])

indices(name, A, bound, exempt=nothing) = Indices(name, A, Int(bound), as_int(exempt))
positions(name, A) = Positions(name, A, 0)
coordinates(name, A, dimension) = Positions(name, A, dimension)

as_int(value) = value === nothing ? nothing : Int(value)

# Numbers and texts. The library refuses a number that its parameter cannot hold.

integral(kind, value::Int64) = Raw.openaclnnNumber(kind, value, 0, 0)
out_of_range(label, value, T) = refuse(label, " is ", value, ", outside the range of ", T)

number(label, value) = wrong_type(label, value, "a number")
number(_, value::Bool) = integral(Raw.OPENACLNN_NUMBER_BOOL, Int64(value))

function number(label, value::Integer)
    value < typemin(Int64) && out_of_range(label, value, Int64)
    value <= typemax(Int64) && return integral(Raw.OPENACLNN_NUMBER_INTEGER, Int64(value))
    value > typemax(UInt64) && out_of_range(label, value, UInt64)
    return integral(Raw.OPENACLNN_NUMBER_UNSIGNED, UInt64(value) % Int64)
end

function number(label, value::Real)
    return Raw.openaclnnNumber(Raw.OPENACLNN_NUMBER_REAL, 0, rounded(label, value), 0)
end

function number(label, value::Complex)
    parts = map(part -> rounded(label, part), reim(value))
    return Raw.openaclnnNumber(Raw.OPENACLNN_NUMBER_COMPLEX, 0, parts...)
end

function rounded(label, value::Real)
    result = Float64(value)
    isinf(result) && !isinf(value) && out_of_range(label, value, Float64)
    return result
end

is_collection(values) = values isa Union{Tuple,AbstractArray,Number} || applicable(iterate, values)

function numbers(name, values, convert::F=number; reversed=false) where {F}
    is_collection(values) || wrong_type(name, values, "a collection")
    return Numbers(name, values, convert, reversed)
end

element_type(name, T) = T isa Type ? number(name, data_type(T)) : wrong_type(name, T, "a type")

function text(name, value)
    value isa Union{AbstractString,Symbol} || wrong_type(name, value, "a string")
    '\0' in String(value) && refuse(name, " holds a null character")
    return String(value)
end

"The library numbers the `options` from 0."
function choice(name, value, options::Vararg{Symbol,N}) where {N}
    position = findfirst(option -> option === value, options)
    position === nothing && refuse(name, " is ", repr(value), ", not one of ", options)
    return number(name, position - 1)
end

# Dimensions and indices

# What is no array is refused later, with better words.
rank(A) = A isa AbstractArray ? ndims(A) : 0
highest_rank(arrays) = maximum(rank, arrays; init=0)

"With the axes reversed, Julia's first dimension is the library's last, whatever the rank."
dimension(label, dim, rank::Int) = number(label, -require_index(label, dim, max(rank, 1)))

"`all` is the number by which the operator means no dimension, but single elements."
function dimension_or_all(name, dim, rank::Int, all::Int)
    return dim isa Colon ? number(name, all) : dimension(name, dim, rank)
end

function dimensions(name, dims, rank::Int; reversed=false)
    dims isa Colon && return dimensions(name, 1:rank, rank; reversed)
    listed = numbers(name, dims, (label, dim) -> dimension(label, dim, rank); reversed)
    # To Base that means none, and to the library all.
    rank > 0 && isempty(dims) && refuse(name, " is empty; pass : for all dimensions")
    return listed
end

"The last arguments of a call: several dimensions, one collection of them, or none for all."
trailing_dimensions(name, dims::Tuple, rank::Int) = dimensions(name, dims, rank)
trailing_dimensions(name, dims::Tuple{Any}, rank::Int) = dimensions(name, dims[1], rank)
trailing_dimensions(name, ::Tuple{}, rank::Int) = dimensions(name, :, rank)

permutation(name, dims, rank::Int) = dimensions(name, dims, rank; reversed=true)

"One number for each dimension."
extents(name, values) = numbers(name, values; reversed=true)

function index_list(name, values, bound::Int)
    return numbers(name, values, (label, i) -> number(label, require_index(label, i, bound) - 1))
end

"An index that is only compared with others, so it may name nothing."
function marker(name, value)
    value === nothing && return number(name, -1)  # No checked index becomes this.
    value isa Integer || wrong_type(name, value, "an integer")
    typemin(Int64) < value <= typemax(Int64) || out_of_range(name, value, Int64)
    return number(name, Int64(value) - 1)
end

# What follows from other arguments

"The extent of the `n`-th dimension from the end. If there is none, the library will refuse."
extent_from_end(A, n::Int) = get(size(A), ndims(A) + 1 - n, 1)

"How many elements the first `n` dimensions hold."
leading_length(A, n::Int) = prod(d -> size(A, d), 1:n; init=1)

"The type in which a total of `A` is computed for `out`. `widened` is that for integers alone."
function total_type(out, A, widened::Type=Int64)
    S = eltype(A)
    out isa AbstractArray || return S <: Integer ? widened : S
    T = promote_type(S, eltype(out))
    # Base has no rules for BFloat16.
    return isconcretetype(T) ? T : Float64 in (S, eltype(out)) ? Float64 : Float32
end

end
