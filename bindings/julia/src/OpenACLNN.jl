"""
aclnn tensor operators on Julia's arrays: on an Ascend NPU where there is one, and otherwise on the
CPU.

The operators are [`foreach_copy!`](@ref), [`foreach_sub_scalar!`](@ref), [`put_at!`](@ref),
[`stack!`](@ref) and [`zero!`](@ref). They take an `Array`, a [`DeviceArray`](@ref), or any strided
view of one. Each returns when its work is done, unless it is given a [`Stream`](@ref).
[`Checked`](@ref) has every operator of the C API.
"""
module OpenACLNN

using LinearAlgebra: Adjoint, Transpose

export foreach_copy!, foreach_sub_scalar!, put_at!, stack!, zero!
export AclError, DeviceArray, Stream, synchronize
public Checked, Raw, backend, set_thread_count, thread_count, versioninfo

include("Bundled.jl")
include("Library.jl")
include("Raw.jl")
include("runtime.jl")
include("settings.jl")
include("memory.jl")
include("stream.jl")
include("device_array.jl")
include("layout.jl")
include("operand.jl")
include("attributes.jl")
include("staging.jl")
include("call.jl")
include("Checked.jl")
include("conversion.jl")
include("subtraction.jl")
include("operators.jl")
include("precompile.jl")

end
