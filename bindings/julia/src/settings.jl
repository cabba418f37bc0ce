"""
    OpenACLNN.backend() -> Symbol

`:cpu` or `:npu`. The first call into the library decides; `OPENACLNN_BACKEND` overrides the choice.
"""
backend() = Symbol(unsafe_string(Raw.openaclnnGetBackend()))

"""
    OpenACLNN.thread_count() -> Int

How many threads an operator may use on the CPU, the caller included. They are not Julia's.
"""
thread_count() = Int(Raw.openaclnnGetThreadCount())

"""
    OpenACLNN.set_thread_count(count)

Sets [`thread_count`](@ref), from 1 to 1024, for the whole process. Results do not depend on it.
"""
function set_thread_count(count::Integer)
    0 <= count <= typemax(UInt32) || refuse("the thread count is ", count, ", outside 1:1024")
    status = Raw.openaclnnSetThreadCount(count)
    status == Raw.ACL_SUCCESS || throw(recent_error(status))
    return
end

"""
    OpenACLNN.versioninfo([io])

Prints the native library's version and path, its back end and why, its instruction set and threads.
"""
function versioninfo(io::IO=stdout)
    println(io, "openaclnn ", unsafe_string(Raw.openaclnnGetVersion()))
    println(io, "library: ", Library.dlpath(Library.handle()))
    println(io, "back end: ", backend(), " (", unsafe_string(Raw.openaclnnGetBackendReason()), ")")
    println(io, "instruction set: ", unsafe_string(Raw.openaclnnGetInstructionSet()))
    println(io, "threads: ", thread_count())
end
