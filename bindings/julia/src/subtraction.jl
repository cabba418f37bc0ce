# Base subtracts in the common type of an element and the scalar. The library takes a scalar of the
# element's type, so it subtracts only where that gives the same. Base does the rest on the host.

function subtract!(outs::Vector, xs::Vector, s::Number, stream)
    T = isempty(xs) ? Float32 : eltype(first(xs))
    data_type(T)
    by_library(scalar) = Checked.foreach_sub_scalar!(xs, fill(scalar), outs; stream)
    T in (Int32, Float16, BFloat16, Float32) || return by_library(zero(T))  # It words the refusal.

    S = T === BFloat16 ? Float32 : T
    promoted = promoted_scalar(S, s)
    promoted isa S && return by_library(promoted)
    # A wider float has so many more digits that rounding twice changes nothing.
    if S <: AbstractFloat && promoted isa Base.IEEEFloat && isequal(S(promoted), promoted)
        return by_library(S(promoted))
    end

    for (name, arrays) in ("xs" => xs, "outs" => outs), (i, A) in enumerate(arrays)
        eltype(A) === T || refuse_as(
            :type, "foreach_sub_scalar!: $name[$i] holds $(eltype(A)), but xs[1] holds $T",
        )
    end
    difference(x) = converted(T, minus(hosted(converted(S, x, stream), stream), s, S), stream)
    if feeds_a_later_pair(outs, xs)
        write_in_turn!(difference, outs, xs, stream)
    elseif promoted isa Int64 && all(x -> stays_int32(hosted(x, stream), promoted), xs)
        by_library(promoted % Int32)
    else
        Checked.foreach_copy!(map(difference, xs), outs; stream)
    end
    return
end

"`s` as Base subtracts it from an `S`. Base would take the integer 70000 for `Inf16`."
function promoted_scalar(S::Type, s::Number)
    promoted = convert(promote_type(S, typeof(s)), s)
    if isfinite(s) && !isfinite(promoted)
        refuse("foreach_sub_scalar!: s is ", s, ", which overflows ", S, "; pass it as a Float64")
    end
    return promoted
end

minus(x::AbstractArray, s::Number, ::Type{S}) where {S} = Array{S}(undef, size(x)) .= x .- s

# With no early exit, the loop is vectorised.
function stays_int32(x::AbstractArray, s::Int64)
    return mapreduce(n -> (n - s) % Int32 == n - s, &, x; init=true)
end

"Whether an output may overlap the input of a later pair, which must then see what was written."
function feeds_a_later_pair(outs::Vector, xs::Vector)
    count = length(outs)
    footprints = Footprint[footprint(A) for arrays in (outs, xs) for A in arrays]
    return any(group -> minimum(group) < maximum(group) - count, overlapping_groups(footprints))
end

"The positions in `footprints` of each chain of overlapping ones. Empty ones are left out."
function overlapping_groups(footprints::Vector{Footprint})
    order = findall(each -> each.start < each.stop, footprints)
    sort!(order; by=i -> (footprints[i].space, footprints[i].start))
    groups, reached = Vector{Int}[], (UInt(0), UInt(0))
    for i in order
        (; space, start, stop) = footprints[i]
        (space, start) < reached ? push!(last(groups), i) : push!(groups, [i])
        reached = max(reached, (space, stop))
    end
    return groups
end

"Copies `f(x)` into `out` pair by pair, and undoes all if one throws."
function write_in_turn!(f, outs::Vector, xs::Vector, stream)
    saved = [Array{eltype(out)}(undef, size(out)) for out in outs]
    Checked.foreach_copy!(outs, saved; stream)
    for (i, (out, x)) in enumerate(zip(outs, xs))
        try
            Checked.foreach_copy!((f(x),), (out,); stream)
        catch
            Checked.foreach_copy!(saved[1:(i - 1)], outs[1:(i - 1)]; stream)
            rethrow()
        end
    end
end
