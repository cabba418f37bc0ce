"What the runtime must be told to `release`."
abstract type Resource end

# A finalizer runs on any thread and in the middle of any call, where it may neither wait nor
# disturb the thread's error message. So it only lists its resource, for the next call to release.
mutable struct Abandoned
    @atomic head::Union{Nothing,Pair{Resource,Any}}
end

const ABANDONED = Abandoned(nothing)

function abandon(resource::Resource)
    @atomic ABANDONED.head ((rest, first) -> Pair{Resource,Any}(first, rest)) resource
    return nothing
end

function release_abandoned()
    rest = @atomicswap ABANDONED.head = nothing
    while rest !== nothing
        resource, rest = rest
        release(resource)
    end
end

"Device memory. Queued work keeps it reachable, so it is idle by the time it is finalized."
mutable struct Buffer <: Resource
    "NULL if it is empty or released, which the library refuses."
    @atomic address::Ptr{UInt8}
    const size::Int
    "Whether its queue releases it after the work has run."
    const temporary::Bool
    "The one queue that may have work left for it."
    @atomic queue::Union{Nothing,Resource}
end

# The collector cannot see device memory, so we start it when the amount has doubled.
const LEAST_COLLECTION_THRESHOLD = 256 * 2^20
const COLLECTION_THRESHOLD = Threads.Atomic{Int}(LEAST_COLLECTION_THRESHOLD)
const ALLOCATED_BYTES = Threads.Atomic{Int}(0)

function collect_buffers(; full::Bool)
    GC.gc(full)
    release_abandoned()
end

function relieve_pressure()
    ALLOCATED_BYTES[] > COLLECTION_THRESHOLD[] || return
    collect_buffers(; full=false)
    ALLOCATED_BYTES[] > COLLECTION_THRESHOLD[] ÷ 2 && collect_buffers(; full=true)
    COLLECTION_THRESHOLD[] = max(LEAST_COLLECTION_THRESHOLD, 2 * ALLOCATED_BYTES[])
    return
end

function Buffer(size::Integer; temporary::Bool=false)
    address = Ref{Ptr{Cvoid}}(C_NULL)
    allocate() = attempt(Raw.aclrtMalloc, address, size, Raw.ACL_MEM_MALLOC_HUGE_FIRST)
    if size > 0 && allocate() !== nothing
        collect_buffers(; full=true)
        raise(allocate())
    end
    Threads.atomic_add!(ALLOCATED_BYTES, Int(size))
    return finalizer(abandon, Buffer(address[], size, temporary, nothing))
end

Base.pointer(buffer::Buffer) = @atomic buffer.address

function release(buffer::Buffer)
    address = @atomicswap buffer.address = Ptr{UInt8}(C_NULL)
    address == C_NULL && return
    Threads.atomic_sub!(ALLOCATED_BYTES, buffer.size)
    attempt(Raw.aclrtFree, address)
    return
end

# An empty buffer has the address NULL, which a runtime may refuse whatever the size.
function copy_bytes(to::Ptr, from::Ptr, size::Integer, direction::Raw.aclrtMemcpyKind)
    size > 0 && check(Raw.aclrtMemcpy, to, size, from, size, direction)
    return
end

upload(device, host, size) = copy_bytes(device, host, size, Raw.ACL_MEMCPY_HOST_TO_DEVICE)
download(host, device, size) = copy_bytes(host, device, size, Raw.ACL_MEMCPY_DEVICE_TO_HOST)
