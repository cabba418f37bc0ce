"Memory of the device. The library keeps it for queued work, even once this has been finalized."
mutable struct Buffer
    "NULL once it has been finalized."
    @atomic handle::Ptr{Raw.openaclnnBuffer}
    const size::Int
    "NULL if it is out of the host's reach."
    const host_address::Ptr{Cvoid}
    "Itself, and each array of `host_array`. The last to be finalized releases the memory."
    @atomic owners::Int
end

# The collector cannot see device memory, so we start it when the amount has doubled.
const LEAST_COLLECTION_THRESHOLD = 256 * 2^20
const COLLECTION_THRESHOLD = Threads.Atomic{Int}(LEAST_COLLECTION_THRESHOLD)
const ALLOCATED_BYTES = Threads.Atomic{Int}(0)

function relieve_pressure()
    ALLOCATED_BYTES[] > COLLECTION_THRESHOLD[] || return
    GC.gc(false)
    ALLOCATED_BYTES[] > COLLECTION_THRESHOLD[] ÷ 2 && GC.gc(true)
    COLLECTION_THRESHOLD[] = max(LEAST_COLLECTION_THRESHOLD, 2 * ALLOCATED_BYTES[])
    return
end

"Makes a buffer or a stream. Garbage may hold what the device lacks, so it tries twice."
function create(::Type{T}, f, arguments...) where {T}
    handle = Ref{Ptr{T}}(C_NULL)
    if f(arguments..., handle, C_NULL) != Raw.ACL_SUCCESS
        GC.gc(true)
        check(f, arguments..., handle)
    end
    return handle[]
end

function Buffer(size::Int, cleared::Bool)
    relieve_pressure()
    handle = create(Raw.openaclnnBuffer, Raw.openaclnnCreateBuffer, size, cleared)
    address = Ref(C_NULL)
    Raw.openaclnnGetHostAddress(handle, address, C_NULL)
    Threads.atomic_add!(ALLOCATED_BYTES, size)
    return finalizer(release, Buffer(handle, size, address[], 1))
end

function release(buffer::Buffer)
    (@atomic buffer.owners -= 1) == 0 || return
    handle = @atomicswap buffer.handle = Ptr{Raw.openaclnnBuffer}(C_NULL)
    Raw.openaclnnDestroyBuffer(handle, C_NULL)
    Threads.atomic_sub!(ALLOCATED_BYTES, buffer.size)
    return
end

# Another object's finalizer can still reach a buffer whose own has run.
function live_handle(buffer::Buffer)
    handle = @atomic buffer.handle
    return handle == C_NULL ? refuse("the DeviceArray has been finalized") : handle
end
