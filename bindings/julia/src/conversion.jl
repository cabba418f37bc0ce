# The library wraps integers, and casts mixed inputs by way of a common type. So it converts only
# where its result is Base's, and Base does the rest on the host.

"Whether the library casts every `S` to `T` as `convert` would."
function casts_as_base(S::Type, T::Type)
    (S === T || S === Bool) && return true
    S <: Complex && return T <: Complex
    T <: Integer && return S <: Integer && typemin(T) <= typemin(S) && typemax(S) <= typemax(T)
    return !(S === Float64 && T === Float16)  # It would round twice.
end

"Writes `A` into the dense array `result`, with the library's cast."
function cast!(result::AbstractArray, A::AbstractArray, stream)
    Checked.stack!((A,), 0, reshape(result, size(A)..., 1); stream)
    return result
end

const MAX_STACKED_RANK = 7

"`A` itself if it is on the host, and otherwise a copy there."
function hosted(A::AbstractArray, stream)
    on_device(A) || return A
    ndims(A) > MAX_STACKED_RANK && return Array(A)
    return cast!(Array{eltype(A)}(undef, size(A)), A, stream)
end

"`A` with each element converted to `T`. Throws what `convert` throws."
function converted(T::Type, A::AbstractArray, stream)
    S = eltype(A)
    S === T && return A
    if casts_as_base(S, T)
        on_device(A) && return cast!(DeviceArray{T}(undef, size(A)), A, stream)
        BFloat16 in (S, T) && return cast!(Array{T}(undef, size(A)), A, stream)
    elseif BFloat16 in (S, T)
        return converted(T, converted(Float32, A, stream), stream)
    end
    return Array{T}(hosted(A, stream))
end

"`arrays`, in a form of which the library's stack into `T` converts each element directly."
function stackable(T::Type, arrays::AbstractVector, stream)
    allequal(eltype, arrays) && casts_as_base(eltype(first(arrays)), T) && return arrays
    foreach(footprint, arrays)  # What is no operand is refused, even where Base could read it.
    return AbstractArray[converted(T, A, stream) for A in arrays]
end
