"Owns a stream of the library. It is hidden, so that `finalize` cannot end one that a task uses."
mutable struct StreamOwner
    "NULL once it has been finalized."
    @atomic handle::Ptr{Raw.openaclnnStream}
end

function release(owner::StreamOwner)
    handle = @atomicswap owner.handle = Ptr{Raw.openaclnnStream}(C_NULL)
    Raw.openaclnnDestroyStream(handle, C_NULL)
    return
end

"""
    Stream()

An ordered queue of work, for the keyword `stream` of the operators.

An operator may then return before its work has run, unless an output is a host array. Host inputs
have been read by then, and a [`DeviceArray`](@ref) waits for its work by itself. Tasks may share a
stream.
"""
mutable struct Stream
    const owner::StreamOwner

    function Stream()
        handle = create(Raw.openaclnnStream, Raw.openaclnnCreateStream)
        return new(finalizer(release, StreamOwner(handle)))
    end
end

Base.show(io::IO, ::Stream) = print(io, "Stream()")

# A copy of the fields would share a handle that the original destroys.
Base.deepcopy_internal(stream::Stream, copies::IdDict) = get!(Stream, copies, stream)::Stream

Base.cconvert(::Type{Ptr{Raw.openaclnnStream}}, stream::Stream) = stream.owner

function Base.unsafe_convert(::Type{Ptr{Raw.openaclnnStream}}, owner::StreamOwner)
    handle = @atomic owner.handle
    return handle == C_NULL ? refuse("the stream has been finalized") : handle
end

"""
    synchronize(stream::Stream)

Waits until the work queued on `stream` has run. A failure of that work is thrown once, and the
stream remains usable.
"""
synchronize(stream::Stream) = check(Raw.openaclnnSynchronizeStream, stream)
