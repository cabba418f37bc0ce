# Some operators on host arrays, an error, and work that stays on the device.

using OpenACLNN

OpenACLNN.versioninfo()

weights = [Float32[1, 2, 3], Float32[4, 5, 6]]
shadow = foreach_copy!(similar.(weights), weights)
foreach_sub_scalar!(shadow, shadow, 0.5)

M = stack!(zeros(Float32, 2, 3), shadow; dims=1)
zero!(@view M[:, 1:2:end])  # Strided views are written in place.
put_at!(M, [1, 6], Float32[7, 8])
println(M)
@assert M == [7 1.5 0; 0 4.5 8]

try
    put_at!(M, [7], Float32[0])
catch error
    error isa AclError || rethrow()
    println("refused: ", error.message)
end

stream = Stream()
counts = zero!(DeviceArray{Int32}(undef, 4); stream)
put_at!(counts, [4, 1, 4], Int32[1, 1, 1]; accumulate=true, stream)
synchronize(stream)
println("counts: ", Array(counts))
