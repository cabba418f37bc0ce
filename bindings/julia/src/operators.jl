"""
    foreach_copy!(outs, xs; stream=nothing) -> outs

Does `out .= x` for each pair in turn, in one call. The two of a pair have one size, and either one
element type or two floating ones. `Float64` becomes a 16-bit float by way of `Float32`.

# Examples
```julia-repl
julia> foreach_copy!([zeros(2), zeros(1)], [[1.0, 2.0], [3.0]])
2-element Vector{Vector{Float64}}:
 [1.0, 2.0]
 [3.0]
```
"""
function foreach_copy!(outs, xs; stream=nothing)
    targets, sources = partners("foreach_copy!", outs, xs)
    Checked.foreach_copy!(sources, targets; stream)
    return outs
end

# The library checks this too, but would count from 0 and reverse the sizes.
function partners(operator::String, outs, xs)
    targets, sources = listed(outs), listed(xs)
    length(targets) == length(sources) ||
        refuse(operator, ": outs has ", length(targets), " arrays, but xs has ", length(sources))
    for (i, (out, x)) in enumerate(zip(targets, sources))
        size(out) == size(x) ||
            refuse(operator, ": outs[$i] has size ", size(out), ", but xs[$i] has ", size(x))
    end
    return targets, sources
end

function listed(arrays)
    list = arrays isa Vector ? arrays : vec(collect(arrays))
    foreach(A -> A isa AbstractArray || not_strided(A), list)
    return list
end

"""
    foreach_sub_scalar!(outs, xs, s; stream=nothing) -> outs

Does `out .= x .- s` for each pair in turn, with Base's results and errors. `outs` may be `xs`.

All arrays have one element type, `Float32`, `Float16`, `BFloat16` or `Int32`, and the two of a pair
have one size. An `s` of that type is fastest (a `Float32` for `BFloat16`): with a wider one, the
elements may have to be checked or computed on the host.

# Examples
```julia-repl
julia> xs = [Float32[1, 2], Float32[3]];

julia> foreach_sub_scalar!(xs, xs, 0.5)
2-element Vector{Vector{Float32}}:
 [0.5, 1.5]
 [2.5]
```
"""
function foreach_sub_scalar!(outs, xs, s::Number; stream=nothing)
    subtract!(partners("foreach_sub_scalar!", outs, xs)..., s, stream)
    return outs
end

"""
    put_at!(A, positions, values; accumulate=false, stream=nothing) -> A

Does `A[p] = v`, or `A[p] += v` with `accumulate`, for each position and its value in turn.

`positions` holds linear or Cartesian indices; all are checked before the first write. `values` has
the element type of `A`. The sum of two `Bool` is their logical or.

# Examples
```julia-repl
julia> put_at!([1 2; 3 4], [2, 4, 2], [10, 20, 30]; accumulate=true)
2×2 Matrix{Int64}:
  1   2
 43  24
```
"""
function put_at!(
    A::AbstractArray,
    positions::AbstractArray,
    values::AbstractArray;
    accumulate::Bool=false,
    stream=nothing,
)
    index = offsets(LinearIndices(A), fetched(positions))
    Checked.inplace_put!(A, index, values, accumulate; stream)
    return A
end

function offsets(valid::LinearIndices, positions::AbstractArray)
    result = Vector{Int64}(undef, length(positions))
    for (i, position) in enumerate(positions)
        position isa Union{Integer,CartesianIndex} && !(position isa Bool) ||
            throw(ArgumentError("positions[$i] is $(repr(position)), which is no index"))
        if !checkbounds(Bool, valid, position)
            range = position isa Integer ? (1:length(valid)) : size(valid)
            refuse_as(:index, "put_at!: positions[", i, "] is ", position, ", outside ", range)
        end
        result[i] = valid[position] - 1
    end
    return result
end

"""
    stack!(out, xs; dims=:, stream=nothing) -> out

Writes `stack(xs; dims)` into `out`: the arrays of `xs`, all of one size, along the new axis `dims`.
By default the axes of `xs` follow those of its arrays.

Element types may differ. Each element is converted directly to the type of `out`, as `convert`
does it; if that throws, nothing is written.

# Examples
```julia-repl
julia> stack!(zeros(2, 3), [[1, 2, 3], [4, 5, 6]]; dims=1)
2×3 Matrix{Float64}:
 1.0  2.0  3.0
 4.0  5.0  6.0
```
"""
function stack!(out::AbstractArray, xs; dims::Union{Integer,Colon}=:, stream=nothing)
    arrays = collect(xs)
    isempty(arrays) && refuse("stack!: xs is empty")
    list = listed(arrays)
    inner = size(first(list))
    for (i, x) in enumerate(list)
        size(x) == inner || refuse("stack!: xs[$i] has size ", size(x), ", but xs[1] has ", inner)
    end
    rank = length(inner)
    axis = dims isa Colon ? rank + 1 : dims
    1 <= axis <= rank + 1 ||
        refuse_as(:index, "stack!: dims is ", dims, ", outside ", 1:(rank + 1))

    outer = dims isa Colon ? size(arrays) : (length(arrays),)
    needed = (inner[1:(axis - 1)]..., outer..., inner[axis:end]...)
    size(out) == needed || refuse("stack!: out has size ", size(out), ", but needs ", needed)
    target = length(outer) == 1 ? out : reshape(out, inner..., length(arrays))
    data_type(eltype(out))
    Checked.stack!(stackable(eltype(out), list, stream), rank + 1 - axis, target; stream)
    return out
end

"""
    zero!(A; stream=nothing) -> A

Does `fill!(A, 0)`.

# Examples
```julia-repl
julia> A = [1 2; 3 4]; zero!(@view A[1, :]); A
2×2 Matrix{Int64}:
 0  0
 3  4
```
"""
function zero!(A::AbstractArray; stream=nothing)
    Checked.inplace_zero!(A; stream)
    return A
end
