"""
Runs both phases of an operator. The generated wrappers are written in its terms.

Each argument is an `Operand`, a vector of them, or a number. No host array is in use on return.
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

    GC.@preserve stream operands begin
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
        foreach(Raw.aclDestroyTensorList, descriptors.lists)
    end
    return
end

"What a call must destroy. A list owns its members, so they are not among `tensors`."
@kwdef struct Descriptors
    tensors::Vector{Ptr{Raw.aclTensor}} = []
    lists::Vector{Ptr{Raw.aclTensorList}} = []
end

# With valid arguments, a descriptor is refused only for lack of memory.
created(handle::Ptr) = handle == C_NULL ? throw(recent_error(Raw.ACLNN_ERR_INNER)) : handle

describe(::Descriptors, attribute::Real) = attribute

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

function describe(descriptors::Descriptors, operands::Vector{Operand})
    members = Ptr{Raw.aclTensor}[describe(descriptors, operand) for operand in operands]
    list = created(Raw.aclCreateTensorList(members, length(members)))
    resize!(descriptors.tensors, length(descriptors.tensors) - length(members))
    push!(descriptors.lists, list)
    return list
end
