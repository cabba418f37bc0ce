# The Foreach family, with one name for each computation whatever the form of its operands.

for name in Ops.UNARY_FOREACH
    @eval using .Ops: $name
    @eval export $name
end

"Picks among the operators for each form that the last operand may have."
function by_operand(operand, (; list, number, numbers, array))
    operand isa Number && return number
    operand isa AbstractArray{<:Number,0} && return array
    return holds_numbers(operand) ? numbers : list
end

holds_numbers(::AbstractArray{<:Number}) = true
holds_numbers(::AbstractArray{<:AbstractArray}) = false
holds_numbers(items::Union{Tuple,AbstractArray}) = !isempty(items) && first(items) isa Number
holds_numbers(other) = wrong_type("the last operand", other, "a number or a list")

"An iterator could not be both inspected and read."
inspectable(operand::Union{Number,Tuple,AbstractArray}) = operand
inspectable(operand) = Pass.is_collection(operand) ? collect(operand) : operand

"Code for the operators of `by_operand`. `list` ends the name of that for a list of arrays."
function variants(verb::Symbol, list::Symbol)
    named(ending) = Symbol(:foreach_, verb, :_, ending, :!)
    return :((;
        list=Ops.$(named(list)),
        number=Ops.$(named(:scalar_v2)),
        numbers=Ops.$(named(:scalar_list)),
        array=Ops.$(named(:scalar)),
    ))
end

const LIST_RULES = """
    Lists may mix element types, and `outs` may be an input list, or `undef` to allocate it. Types
    are promoted and cast as in [`Ops`](@ref)."""

for (verb, formula) in (
    :add => "x .+ y",
    :sub => "x .- y",
    :mul => "x .* y",
    :div => "x ./ y",
    :pow => "x .^ y",
    :maximum => "max.(x, y)",
    :minimum => "min.(x, y)",
)
    name = Symbol(:foreach_, verb, :!)
    operators = variants(verb, verb in (:add, :sub) ? :list_v2 : :list)
    doc = """
            $name(outs, xs, other; stream=nothing) -> outs

        Does `out .= $formula` for each member of the lists, in one call.

        `other` gives `y`: it is a list of arrays, a number, a list with a number for each member,
        or an array with no dimensions, which may be on the device.

        $LIST_RULES
        """
    @eval begin
        export $name
        @doc $doc function $name(outs, xs, other; stream=nothing)
            operand = inspectable(other)
            return by_operand(operand, $operators)(outs, xs, operand; stream)
        end
    end
end

"""
    foreach_add!(outs, xs, ys, alpha; stream=nothing) -> outs

Does `out .= x .+ alpha .* y` for each member of the lists.
"""
function foreach_add!(outs, xs, ys, alpha::Number; stream=nothing)
    return Ops.foreach_add_list_v2!(outs, xs, ys, alpha; stream)
end

"""
    foreach_sub!(outs, xs, ys, alpha; stream=nothing) -> outs

Does `out .= x .- alpha .* y` for each member of the lists.
"""
function foreach_sub!(outs, xs, ys, alpha::Number; stream=nothing)
    return Ops.foreach_sub_list_v2!(outs, xs, ys, alpha; stream)
end

"""
    foreach_pow!(outs, base::Number, xs; stream=nothing) -> outs

Does `out .= base .^ x` for each member of the lists.
"""
function foreach_pow!(outs, base::Number, xs; stream=nothing)
    return Ops.foreach_pow_scalar_and_tensor!(outs, base, xs; stream)
end

for (verb, formula) in (:addcmul => "y .* z", :addcdiv => "y ./ z")
    name, operators = Symbol(:foreach_, verb, :!), variants(verb, :scalar_list)
    doc = """
            $name(outs, xs, ys, zs, value=1; stream=nothing) -> outs

        Does `out .= x .+ value .* $formula` for each member of the lists, in one call.

        `value` is a number, a list with a number for each member, or an array with no dimensions.

        $LIST_RULES
        """
    @eval begin
        export $name
        @doc $doc function $name(outs, xs, ys, zs, value=1; stream=nothing)
            operand = inspectable(value)
            return by_operand(operand, $operators)(outs, xs, ys, zs, operand; stream)
        end
    end
end

for (verb, mode, formula) in (
    (:round, 1, "round.(x)"),
    (:floor, 2, "floor.(x)"),
    (:ceil, 3, "ceil.(x)"),
    (:trunc, 5, "trunc.(x)"),
    (:frac, 7, "x .- trunc.(x)"),
)
    name = Symbol(:foreach_, verb, :!)
    doc = """
            $name(outs, xs; stream=nothing) -> outs

        Does `out .= $formula` for each member of the lists, which hold floats.

        $LIST_RULES
        """
    @eval begin
        export $name
        @doc $doc function $name(outs, xs; stream=nothing)
            return Ops.foreach_round_off_number_v2!(outs, xs, $mode; stream)
        end
    end
end

export foreach_lerp!, foreach_norm!, foreach_zero!

"""
    foreach_lerp!(outs, xs, ys, weight; stream=nothing) -> outs

Does `out .= x .+ weight .* (y .- x)` for each member of the lists, which hold floats.

`weight` is a list of arrays, a number, or a list with a number for each member.

$LIST_RULES
"""
function foreach_lerp!(outs, xs, ys, weight; stream=nothing)
    operand = inspectable(weight)
    list, number = Ops.foreach_lerp_list!, Ops.foreach_lerp_scalar!
    operators = (; list, number, numbers=lerp_in_turn!, array=lerp_by_element!)
    return by_operand(operand, operators)(outs, xs, ys, operand; stream)
end

lerp_by_element!(outs, xs, ys, weight; stream) = foreach_lerp!(outs, xs, ys, weight[]; stream)

# No operator takes a weight for each member. All are checked before the first is written.
function lerp_in_turn!(outs, xs, ys, weights; stream)
    lerp!, starts, stops = Ops.foreach_lerp_scalar!, listed(xs), listed(ys)
    count = length(starts)
    length(weights) == count ||
        refuse("foreach_lerp!: xs has ", count, " arrays, but weight has ", length(weights))
    (stream isa Inference || count == 0) && return lerp!(outs, starts, stops, 0; stream)
    targets = outs === undef ? lerp!(undef, starts, stops, 0; stream) : listed(outs)
    infer(lerp!, targets, starts, stops, 0)
    members = collect(zip(targets, starts, stops, fetched(weights)))
    foreach(((out, x, y, w),) -> infer(lerp!, (out,), (x,), (y,), w), members)
    foreach(((out, x, y, w),) -> lerp!((out,), (x,), (y,), w; stream), members)
    return outs === undef ? targets : outs
end

"""
    foreach_norm!(outs, xs, p=2; stream=nothing) -> outs

Gives `norm(x, p)` for each member of `xs`, in one call. `outs` is a vector with an element for
each, a list of arrays with one element, or `undef` to allocate such a list.
"""
function foreach_norm!(outs, xs, p::Real=2; stream=nothing)
    return Ops.foreach_norm!(outs, xs, p; stream)
end

function foreach_norm!(outs::AbstractVector{<:Number}, xs, p::Real=2; stream=nothing)
    Ops.foreach_norm!((view(outs, i:i) for i in eachindex(outs)), xs, p; stream)
    return outs
end

"""
    foreach_zero!(xs; stream=nothing) -> xs

Does `fill!(x, 0)` for each member of `xs`, in one call. They may differ in element type.
"""
foreach_zero!(xs; stream=nothing) = Ops.foreach_zero_inplace!(xs; stream)
