"""
Runs both phases of an operator. The generated wrappers are written in its terms.

Each argument is an `Operand`, a result of `attribute`, a vector of either, or `C_NULL`. No host
array is in use on return.
"""
function run_operator(plan, launch, stream::Union{Nothing,Stream}, arguments...)
    @nospecialize
    release_abandoned()
    listed = Any[arguments...]
    stream === nothing || return run_on(stream, false, plan, launch, listed)
    return with_private_stream(private -> run_on(private, true, plan, launch, listed))
end

function run_on(stream::Stream, must_wait::Bool, plan, launch, arguments::Vector{Any})
    @nospecialize plan launch
    operands, queue = Operand[], stream.queue
    for argument in arguments
        argument isa Operand && push!(operands, argument)
        argument isa Vector{Operand} && append!(operands, argument)
    end
    resident = Buffer[operand.owner for operand in operands if on_device(operand)]
    foreach(buffer -> wait_for(buffer, queue), resident)

    GC.@preserve stream arguments operands begin
        in_place = runs_on_host_memory()
        copies = in_place ? Buffer[] : stage!(operands)
        results = in_place ? Operand[] : filter(needs_fetching, operands)
        must_wait |= in_place || !isempty(results)
        try
            @lock queue.lock begin
                # A failure of earlier work must not pass for one of this call, after it has run.
                must_wait && synchronize(queue)
                try
                    submit(queue, [resident; copies], plan, launch, arguments)
                finally
                    must_wait && synchronize(queue)
                end
            end
        finally
            must_wait || foreach(buffer -> hand_over(buffer, queue), resident)
        end
        foreach(unstage, results)
        must_wait && foreach(release, copies)
    end
    return nothing
end

needs_fetching(operand::Operand) = operand.written && operand.span > 0 && !on_device(operand)

function submit(queue::Queue, buffers::Vector{Buffer}, plan, launch, arguments::Vector{Any})
    @nospecialize plan launch
    descriptors = Descriptors()
    workspace_size, executor = Ref{UInt64}(0), Ref{Ptr{Raw.aclOpExecutor}}(C_NULL)
    try
        described = Any[describe(descriptors, argument) for argument in arguments]
        check(plan, described..., workspace_size, executor)
        workspace = Ptr{UInt8}(C_NULL)
        if workspace_size[] > 0
            push!(buffers, Buffer(workspace_size[]; temporary=true))
            workspace = pointer(last(buffers))
        end
        reserve(queue, buffers)
        # The launch consumes the executor, even when it fails.
        planned, executor[] = executor[], C_NULL
        check(launch, workspace, workspace_size[], planned, queue.handle)
    finally
        executor[] == C_NULL || Raw.aclDestroyAclOpExecutor(executor[])
        foreach(Raw.aclDestroyTensor, descriptors.tensors)
        foreach(Raw.aclDestroyScalar, descriptors.scalars)
        foreach(((destroy, handle),) -> destroy(handle), descriptors.sequences)
    end
    return
end

"What a call must destroy. A list owns its members, so they are not among these."
@kwdef struct Descriptors
    tensors::Vector{Ptr{Raw.aclTensor}} = []
    scalars::Vector{Ptr{Raw.aclScalar}} = []
    "Lists and arrays, each after the function that destroys it."
    sequences::Vector{Tuple{Function,Ptr{Cvoid}}} = []
end

# With valid arguments, a descriptor is refused only for lack of memory.
created(handle::Ptr) = handle == C_NULL ? throw(recent_error(Raw.ACLNN_ERR_INNER)) : handle

describe(::Descriptors, plain::Union{Real,String,Ptr}) = plain

# With the axes reversed, the library's row-major order is Julia's column-major order.
function describe(descriptors::Descriptors, operand::Operand)
    size = operand.element_size
    tensor = Raw.aclCreateTensor(
        reverse(operand.extents),
        length(operand.extents),
        operand.data_type,
        reverse!(operand.strides .÷ size),
        operand.offset ÷ size,
        Raw.ACL_FORMAT_ND,
        Ref(operand.span ÷ size),
        1,
        operand.address,
    )
    push!(descriptors.tensors, created(tensor))
    return tensor
end

function describe(descriptors::Descriptors, scalar::Scalar)
    handle = Raw.aclCreateScalar(Ref(scalar.value), data_type(typeof(scalar.value)))
    push!(descriptors.scalars, created(handle))
    return handle
end

function sequence(descriptors::Descriptors, create, destroy, values::Vector)
    handle = created(create(values, length(values)))
    push!(descriptors.sequences, (destroy, handle))
    return handle
end

for (T, name) in (Int64 => :IntArray, Float32 => :FloatArray, Bool => :BoolArray)
    create, destroy = Symbol(:aclCreate, name), Symbol(:aclDestroy, name)
    @eval function describe(descriptors::Descriptors, values::Vector{$T})
        return sequence(descriptors, Raw.$create, Raw.$destroy, values)
    end
end

"Describes `items`, whose handles go to the end of `unlisted` until the list takes them over."
function describe_list(descriptors::Descriptors, create, destroy, items::Vector, unlisted::Vector)
    first_member = length(unlisted) + 1
    foreach(item -> describe(descriptors, item), items)
    handle = sequence(descriptors, create, destroy, unlisted[first_member:end])
    resize!(unlisted, first_member - 1)
    return handle
end

function describe(descriptors::Descriptors, operands::Vector{Operand})
    create, destroy = Raw.aclCreateTensorList, Raw.aclDestroyTensorList
    return describe_list(descriptors, create, destroy, operands, descriptors.tensors)
end

function describe(descriptors::Descriptors, scalars::Vector{Scalar})
    create, destroy = Raw.aclCreateScalarList, Raw.aclDestroyScalarList
    return describe_list(descriptors, create, destroy, scalars, descriptors.scalars)
end
