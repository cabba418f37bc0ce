"A stream of the runtime, with what its queued work still needs. Use it under its lock."
mutable struct Queue <: Resource
    "NULL once it is released."
    handle::Raw.aclrtStream
    const lock::ReentrantLock
    busy::Bool
    const buffers::IdSet{Buffer}
    temporary_bytes::Int
    "The runtime reports a failure once, to whoever waits first. It is kept for the owner."
    failure::Union{Nothing,AclError}
end

# This keeps the buffers of queued work reachable even when their `Stream` no longer is.
const QUEUES = Lockable(IdSet{Queue}())

# A program that never waits would keep its buffers for ever. Past either limit, we wait.
const MAX_KEPT_BUFFERS = 2^14
const MAX_TEMPORARY_BYTES = 256 * 2^20

"""
    Stream()

An ordered queue of work, for the keyword `stream` of the operators.

An operator may then return before its work has run, unless an output is a host array. Host inputs
have been read by then, and a [`DeviceArray`](@ref) waits for its work by itself. Tasks may share a
stream.
"""
mutable struct Stream
    const queue::Queue

    function Stream()
        release_abandoned()
        handle = Ref{Raw.aclrtStream}(C_NULL)
        if attempt(Raw.aclrtCreateStream, handle) !== nothing
            collect_buffers(; full=true)  # A device has only so many streams.
            check(Raw.aclrtCreateStream, handle)
        end
        queue = Queue(handle[], ReentrantLock(), false, IdSet{Buffer}(), 0, nothing)
        @lock QUEUES push!(QUEUES[], queue)
        return finalizer(stream -> abandon(stream.queue), new(queue))
    end
end

Base.show(io::IO, ::Stream) = print(io, "Stream()")

# A copy of the fields would share a handle that the original destroys.
Base.deepcopy_internal(stream::Stream, copies::IdDict) = get!(Stream, copies, stream)::Stream

"""
    synchronize(stream::Stream)

Waits until the work queued on `stream` has run. A failure of that work is thrown once, and the
stream remains usable.
"""
synchronize(stream::Stream) = GC.@preserve stream synchronize(stream.queue)

function synchronize(queue::Queue)
    @lock queue.lock begin
        error = drain(queue)
        queue.failure = nothing
        raise(error)
    end
end

"Waits, and returns the first failure that `synchronize` has yet to throw."
function drain(queue::Queue)
    @lock queue.lock begin
        if queue.busy
            error = attempt(Raw.aclrtSynchronizeStream, queue.handle)
            queue.failure === nothing && (queue.failure = error)
            foreach(buffer -> buffer.temporary && release(buffer), queue.buffers)
            empty!(queue.buffers)
            queue.busy, queue.temporary_bytes = false, 0
        end
        return queue.failure
    end
end

"Keeps `buffers` until the work that is about to be queued has run."
function reserve(queue::Queue, buffers::Vector{Buffer})
    queue.handle == C_NULL && refuse("the stream has been finalized")
    if length(queue.buffers) > MAX_KEPT_BUFFERS || queue.temporary_bytes > MAX_TEMPORARY_BYTES
        drain(queue)
    end
    union!(queue.buffers, buffers)
    queue.temporary_bytes += sum(buffer -> buffer.temporary * buffer.size, buffers; init=0)
    queue.busy = true
    return
end

function release(queue::Queue)
    @lock queue.lock begin
        drain(queue)
        attempt(Raw.aclrtDestroyStream, queue.handle)
        queue.handle, queue.failure = C_NULL, nothing
    end
    @lock QUEUES delete!(QUEUES[], queue)
    return
end

"Waits for the work that uses `buffer`. That of `in_order`, a queue, needs no wait."
function wait_for(buffer::Buffer, in_order::Union{Nothing,Queue}=nothing)
    queue = @atomic buffer.queue
    (queue === nothing || queue === in_order) && return
    error = drain(queue::Queue)
    @atomicreplace buffer.queue queue => nothing
    # Another task may have queued more in between, and nobody would wait for that any more.
    drain(queue)
    return raise(error)
end

"Notes that `queue` has work for `buffer`. Work that another task has just noted is waited for."
function hand_over(buffer::Buffer, queue::Queue)
    previous = @atomicswap buffer.queue = queue
    previous === nothing || previous === queue || drain(previous::Queue)
    return
end

const IDLE_STREAMS = Lockable(Stream[])

"Lends `f` a stream that nobody else uses. On a shared one, a task could get another's failure."
function with_private_stream(f)
    idle = @lock IDLE_STREAMS isempty(IDLE_STREAMS[]) ? nothing : pop!(IDLE_STREAMS[])
    stream = @something idle Stream()
    try
        return f(stream)
    finally
        @lock IDLE_STREAMS push!(IDLE_STREAMS[], stream)
    end
end
