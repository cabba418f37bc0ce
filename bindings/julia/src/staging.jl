"""
Copies host operands to the device, and points them at the copies, which it returns.

Operands whose ranges overlap share one copy, so that they alias there as they do here.
"""
function stage!(operands::Vector{Operand})
    on_host, copies = filter(!on_device, operands), Buffer[]
    for members in overlapping_groups(on_host)
        group = on_host[members]
        start, stop = group[1].start, maximum(operand -> operand.start + operand.span, group)
        # Each operand must be as aligned in the copy as it is here.
        padding = UInt(start) % maximum(operand -> operand.element_size, group)
        buffer = Buffer(padding + (stop - start); temporary=!any(o -> o.written, group))
        push!(copies, buffer)
        upload(pointer(buffer) + padding, start, stop - start)
        for operand in group
            operand.address = pointer(buffer) + padding + (operand.start - start)
        end
    end
    return copies
end

"Copies the elements of a staged output back, but not its gaps: another task may be writing there."
function unstage(operand::Operand)
    (; element_size, start, span) = operand
    # In any order, and each element once.
    moving = sort!(findall(!iszero, operand.strides); by=axis -> abs(operand.strides[axis]))
    axes = merged_axes(operand.extents[moving], abs.(operand.strides[moving]))
    run = !isempty(axes) && axes[1][2] == element_size ? prod(popfirst!(axes)) : element_size

    is_bool = operand.data_type == Raw.ACL_BOOL
    isempty(axes) && !is_bool && return download(start, operand.address, span)
    image = Vector{UInt8}(undef, span)
    GC.@preserve image begin
        download(pointer(image), operand.address, span)
        is_bool && normalize_bools(pointer(image), span)
        copy_runs(start, pointer(image), run, axes, length(axes))
    end
    return
end

function copy_runs(to::Ptr{UInt8}, from::Ptr{UInt8}, run::Int, axes::Vector{NTuple{2,Int}}, n::Int)
    if n == 0
        unsafe_copyto!(to, from, run)
        return
    end
    extent, stride = axes[n]
    for i in 0:(extent - 1)
        copy_runs(to + i * stride, from + i * stride, run, axes, n - 1)
    end
end
