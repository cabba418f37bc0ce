# Against Base: the same value, or the same exception and nothing written.

const TYPES = (
    Bool, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64,
    Float16, Float32, Float64, ComplexF32, ComplexF64,
)

"What `f` returns, or the type of its `InexactError`."
function attempted(@nospecialize(f))
    try
        return f()
    catch error
        error isa InexactError || rethrow()
        return InexactError
    end
end

"What `f` leaves in `out`, which holds ones. If it throws, they must still be there."
function written(@nospecialize(f), @nospecialize(out))
    result = attempted(() -> (f(out); Array(out)))
    result === InexactError && @test all(isone, Array(out))
    return result
end

# The last two go wrong if they are rounded twice.
const EDGES = Any[
    0, 1, -1, 300, 2049, 65519, 100_000, typemin(Int64), typemax(UInt64), 2.5, -0.0, 1e300, Inf,
    NaN, 2 + im, 2^60 + 2^36 + 1, 1 + 2.0^-11 + 2.0^-30,
]

@testset "stack! converts $S as Base does" for S in TYPES
    values = filter(!=(InexactError), Any[attempted(() -> convert(S, n)) for n in EDGES])
    for T in TYPES, value in values
        expected = attempted(() -> fill(convert(T, value), 1, 1))
        @test isequal(written(out -> stack!(out, Any[fill(value, 1)]), ones(T, 1, 1)), expected)
    end
end

@testset "stack! of several types, in a $place" for place in (Array, DeviceArray)
    xs = Any[place([100_000, 2049]), place(Float16[1, 2]), view(place(UInt32[9, 0, 7]), 3:-2:1)]
    stacked(T) = written(out -> stack!(out, xs; stream=Stream()), place(ones(T, 2, 3)))
    @test stacked(Float64) == stacked(Int32) == [100_000 1 7; 2049 2 9]
    @test stacked(Int16) === InexactError
    @test stack!(zeros(Int8, 2), Any[place(fill(2.0)), fill(true)]) == [2, 1]
end

@testset "stack! to and from BFloat16" begin
    bits = zeros(UInt16, 1, 2)
    stack!(reinterpret(Core.BFloat16, bits), Any[[3], [-1.5 + 0im]])
    @test bits == [0x4040 0xbfc0]
    three, fraction = eachcol(reinterpret(Core.BFloat16, bits))
    @test stack!(zeros(Int, 1, 1), (three,)) == [3;;]
    @test_throws InexactError stack!(zeros(Int, 1, 1), (fraction,))
end

@testset "$x minus $s is Base's" for (x, s) in Any[
    (Float16[60000, 1], 70000f0),
    (Float16[2048, 1], 2049.0),
    (Float16[2048, 1], 2049),
    (Float16[0.1, 65504], -0.5),
    (Float32[0.1, 3f38], 0.1),
    (Float32[3f38, Inf], 4e38),
    (Float32[1, 2], NaN),
    (Float32[1, 2], pi),
    (Float32[1, 2], 1//3),
    (Float32[1, 2], big"0.1"),
    (Float32[1, 2], 1 + 0im),
    (Float32[1, 2], 1 + im),
    (Int32[5, -5], 1),
    (Int32[5, typemin(Int32)], 1),
    (Int32[5, typemin(Int32)], Int32(1)),
    (Int32[5, typemax(Int32)], 2^31),
    (Int32[5, 6], 2^32),
    (Int32[5, 6], typemin(Int64)),
    (Int32[5, 9], UInt32(7)),
    (Int32[5, 2^24 + 1], 2f0),
    (Int32[5, 6], 0.5),
]
    expected = attempted(() -> similar(x) .= x .- s)
    for place in (Array, DeviceArray)
        result = written(out -> foreach_sub_scalar!([out], [place(x)], s), place(one.(x)))
        @test isequal(result, expected)
    end
end

@testset "a scalar is never narrowed" begin
    xs = [Float16[60000]]
    test_refused(() -> foreach_sub_scalar!(xs, xs, 70000), INVALID, "overflows Float16")
    @test foreach_sub_scalar!(xs, xs, 70000f0) == [[-10000]]
    bits = UInt16[0x7f7f]  # 3.39e38
    xs = [reinterpret(Core.BFloat16, bits)]
    foreach_sub_scalar!(xs, xs, 2.0^128)
    @test bits == [0xfb80]  # -2^120
    @test foreach_sub_scalar!([fill(0f0)], [fill(1f0)], 0.1) == [fill(0.9f0)]
end

@testset "with a wider scalar, pairs go in turn in a $place" for place in (Array, DeviceArray)
    a, b = place(Int32[10]), place(Int32[typemin(Int32) + 1])
    foreach_sub_scalar!([a, a], [a, a], 1)
    @test Array(a) == [8]
    @test_throws InexactError foreach_sub_scalar!([a, b], [a, b], 2)
    @test_throws InexactError foreach_sub_scalar!([a, b, b], [a, b, b], 1)
    @test (Array(a), Array(b)) == ([8], [typemin(Int32) + 1])
end

@testset "put_at! narrows neither values nor positions" begin
    A = UInt8[1, 2]
    test_refused(() -> put_at!(A, [1], [300]), INVALID, "source")
    for position in (2^32 + 1, Int128(2)^64 + 1, big(2)^64 + 1)
        test_refused(() -> put_at!(A, [position], [0x09]), INVALID, "positions[1] is $position")
    end
    @test A == [1, 2]
end
