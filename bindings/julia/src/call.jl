# Runs an operator. The generated functions are written in these terms.

const Omitted = Destination{UndefInitializer}

"Stands for the stream in a call that is only to tell the forms of its outputs."
struct Inference end

"""
Runs the operator `name` on arguments that `Pass` has made, one for each of its C parameters.
Returns its destination, or a tuple of several.
"""
function run_operator(name::String, stream, arguments::Vararg{Any,N}) where {N}
    if stream isa Inference || any(map(argument -> argument isa Omitted, arguments))
        return run_with_forms(name, stream, false, Any[arguments...])
    end
    launch(name, stream, arguments)
    return single(finished(stream, arguments...))
end

"The same, for an operator where the shape of an output depends on the data."
function run_packing_operator(name::String, stream, @nospecialize(arguments...))
    return run_with_forms(name, stream, true, Any[arguments...])
end

function launch(name::String, stream::Union{Nothing,Stream}, arguments::Tuple)
    frame = take_frame()
    foreach(argument -> add!(frame, argument), arguments)
    run!(frame, name, stream)
    give_back(frame)
    return
end

single(results::Tuple) = length(results) == 1 ? results[1] : results

finished(stream) = ()

@inline function finished(stream, argument, others::Vararg{Any,N}) where {N}
    argument isa Destination || return finished(stream, others...)
    return (finish(argument, stream), finished(stream, others...)...)
end

finish(destination::Destination, _) = destination.value

function finish((; value, coordinates)::Positions, stream)
    target, one = Output(value, false), Pass.number("one", 1)
    launch("InplaceAdds", stream, (target, one, one))
    if coordinates != 0
        axis = Pass.number("axis", -coordinates)
        launch("Flip", stream, (Input(value, false, false), axis, target))
    end
    return value
end

# `invokelatest` keeps the compiler from inferring calls on unknown types, which is slow and futile.
@noinline function run_with_forms(name::String, stream, packs::Bool, arguments::Vector{Any})
    map!(argument -> invokelatest(replayable, argument), arguments)
    omitted = findall(argument -> argument isa Omitted, arguments)
    if stream isa Inference || !isempty(omitted)
        forms = inferred_forms(name, arguments, omitted)
        stream isa Inference && return single(Tuple(forms))
        place = any(each -> invokelatest(is_resident, each), arguments) ? DeviceArray : Array
        for (i, form) in zip(omitted, forms)
            arguments[i] = invokelatest(allocated, arguments[i], place, form)
        end
    end

    frame, written = take_frame(), findall(argument -> argument isa Destination, arguments)
    foreach(argument -> add!(frame, argument), arguments)
    packs && foreach(i -> ask_for_forms!(frame, i), written)
    run!(frame, name, stream)
    packs && for i in written
        dims = size_of(only(forms_of(frame, i)), false)
        arguments[i] = invokelatest(packed, arguments[i], dims)
    end
    give_back(frame)
    return single(Tuple(Any[invokelatest(finish, arguments[i], stream) for i in written]))
end

"Arguments are read twice here, which an iterator may not allow."
replayable(@nospecialize(argument)) = argument
replayable(list::Inputs) = Inputs(vec(Any[A for A in list.value]))

function replayable((; name, value, convert, reversed)::Numbers)
    return Numbers(name, Any[item for item in value], convert, reversed)
end

function is_resident(argument)
    argument isa Omitted && return false
    argument isa Union{Inputs,Outputs} && return any(on_device, argument.value)
    return argument isa Union{Input,Indices,Destination} && on_device(argument.value)
end

function inferred_forms(name::String, arguments::Vector{Any}, omitted::Vector{Int})
    frame = take_frame()
    for argument in arguments
        argument isa Omitted ? add_slot!(frame, OMITTED, 0, 0) : add!(frame, argument)
    end
    list = findfirst(argument -> argument isa Inputs, arguments)
    for i in omitted
        ask_for_forms!(frame, i, arguments[i] isa Outputs ? frame.slots[list].count : 1)
    end
    infer!(frame, name)
    forms = Any[invokelatest(translated, arguments[i], forms_of(frame, i)) for i in omitted]
    give_back(frame)
    return forms
end

function translated(output::Omitted, forms::Vector{Raw.openaclnnForm})
    matrices = output isa Output && output.matrices
    described(form) = (eltype=ELEMENT_TYPES[form.dtype], size=size_of(form, matrices))
    output isa Outputs && return map(described, forms)
    return only(forms).dtype == Raw.ACL_DT_UNDEFINED ? nothing : described(only(forms))
end

function size_of(form::Raw.openaclnnForm, matrices::Bool)
    dims = zeros(Int, form.rank)
    for axis in eachindex(dims)
        dims[dimension_of(axis, length(dims), matrices)] = form.shape[axis]
    end
    return Tuple(dims)
end

allocated(::Omitted, _, ::Nothing) = nothing
allocated(output::Omitted, place, form) = holding(output, allocate(place, form))

allocate(place, form::NamedTuple) = place{form.eltype}(undef, form.size)
allocate(place, forms::Vector) = map(form -> allocate(place, form), forms)

"Narrows a destination to the result of that size which lies at its start."
function packed(output::Destination, dims::Dims)
    A = output.value
    return size(A) == dims ? output : holding(output, reshape(view(A, 1:prod(dims)), dims))
end

"""
    OpenACLNN.infer(operator, arguments...; keywords...)

Tells what `operator(arguments...; keywords...)` would allocate for each destination that is
`undef`, as `(; eltype, size)`, without running it. Where a size depends on the data, it has room
for any result. A call that would be refused is refused here too.

# Examples
```julia-repl
julia> OpenACLNN.infer(Ops.matmul!, undef, ones(Float32, 2, 3), ones(Float32, 3, 4))
(eltype = Float32, size = (2, 4))
```
"""
function infer(operator, arguments...; keywords...)
    return operator(arguments...; keywords..., stream=Inference())
end
