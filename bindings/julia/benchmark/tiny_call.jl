# What a call on a few elements costs, beside Base. Run it with `julia --project`.

using OpenACLNN
using OpenACLNN: Ops

"The best of many short runs, in nanoseconds for each call, and the bytes that one allocates."
function measure(f::F) where {F}
    f()
    calls = 1000
    best = minimum(_ -> @elapsed(foreach(_ -> @noinline(f()), 1:calls)), 1:50)
    return round(best / calls * 1e9; digits=1), @allocated(f())
end

function main()
    x, y = ones(Float32, 16), ones(Float32, 16)
    hosts = [ones(Float32, 16) for _ in 1:100]
    D, devices = DeviceArray(x), DeviceArray.(hosts)
    for (name, f) in (
        "fill!(x, 0)" => () -> fill!(x, 0),
        "zero!(x)" => () -> zero!(x),
        "zero!(D)" => () -> zero!(D),
        "Ops.add!(y, x, x)" => () -> Ops.add!(y, x, x),
        "Ops.softmax!(y, x, 1)" => () -> Ops.softmax!(y, x, 1),
        "foreach_mul!, 100 host arrays" => () -> foreach_mul!(hosts, hosts, 1),
        "foreach_mul!, 100 device arrays" => () -> foreach_mul!(devices, devices, 1),
    )
        nanoseconds, bytes = measure(f)
        println(rpad(name, 32), lpad(nanoseconds, 9), " ns", lpad(bytes, 6), " bytes")
    end
end

main()
