"""
aclnn tensor operators on Julia's arrays: on an Ascend NPU where there is one, and otherwise on the
CPU.

[`Ops`](@ref) has the operators with dimensions and indices as in Base, and [`Checked`](@ref) has
them as in C. Exported are those on lists of arrays, such as [`foreach_add!`](@ref), and
[`put_at!`](@ref), [`stack!`](@ref) and [`zero!`](@ref).

They take an `Array`, a [`DeviceArray`](@ref), or any strided view of one. Each returns when its
work is done, unless it is given a [`Stream`](@ref).
"""
module OpenACLNN

using LinearAlgebra: Adjoint, Transpose

export foreach_copy!, foreach_sub_scalar!, put_at!, stack!, zero!
export AclError, DeviceArray, Stream, synchronize
public Checked, Ops, Raw, host_array, infer
public backend, set_thread_count, thread_count, versioninfo

include("Bundled.jl")
include("Library.jl")
include("Raw.jl")
include("errors.jl")
include("settings.jl")
include("element_types.jl")
include("buffer.jl")
include("stream.jl")
include("device_array.jl")
include("layout.jl")
include("frame.jl")
include("transfer.jl")
include("arguments.jl")
include("call.jl")
include("Pass.jl")
include("Checked.jl")
include("Ops.jl")
include("conversion.jl")
include("subtraction.jl")
include("operators.jl")
include("foreach.jl")
include("precompile.jl")

end
