# The arguments of an operator that hold no tensors: checked, and converted to what C takes.

"A number in the widest type of its class, which alone counts in promotion."
struct Scalar
    value::Union{Bool,Int64,UInt64,Float64,ComplexF64}
end

"Asks `attribute` for an `aclDataType`, which as a type is only `Int32`."
abstract type ElementType end

function wrong_type(name, value, needed)
    return refuse_as(:type, name, " is of type ", typeof(value), ", not ", needed)
end

out_of_range(name, value, T) = refuse(name, " is ", value, ", outside the range of ", T)

"Converts the argument `name`. A float is rounded, but no number wraps or becomes an infinity."
function attribute(::Type{T}, name, value) where {T<:Integer}
    value isa Integer || wrong_type(name, value, T === Bool ? "a Bool" : "an integer")
    typemin(T) <= value <= typemax(T) || out_of_range(name, value, T)
    return T(value)
end

function attribute(::Type{T}, name, value) where {T<:AbstractFloat}
    value isa Real || wrong_type(name, value, "a real number")
    rounded = T(value)
    isinf(rounded) && !isinf(value) && out_of_range(name, value, T)
    return rounded
end

function attribute(::Type{Scalar}, name, value)
    value isa Bool && return Scalar(value)
    if value isa Integer
        return Scalar(attribute(value > typemax(Int64) ? UInt64 : Int64, name, value))
    end
    value isa Real && return Scalar(attribute(Float64, name, value))
    value isa Complex || wrong_type(name, value, "a number")
    return Scalar(complex(map(part -> attribute(Float64, name, part), reim(value))...))
end

function attribute(::Type{ElementType}, name, value)
    return value isa Type ? data_type(value) : wrong_type(name, value, "a type")
end

function attribute(::Type{String}, name, value)
    value isa AbstractString || wrong_type(name, value, "a string")
    '\0' in value && refuse(name, " holds a null character")
    return String(value)
end

function attributes(::Type{T}, name, values) where {T}
    applicable(iterate, values) || wrong_type(name, values, "a collection")
    converted = T[]
    for (i, value) in enumerate(values)
        push!(converted, attribute(T, "$name[$i]", value))
    end
    return converted
end
