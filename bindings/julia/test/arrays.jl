@testset "element type $T" for T in (
    Bool, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64,
    Float16, Float32, Float64, ComplexF32, ComplexF64,
)
    x = T[T <: Signed ? -1 : T <: Unsigned ? typemax(T) : 1, 0]
    @test stack!(zeros(ComplexF64, 2, 1), Any[x]) == ComplexF64[x[1]; 0;;]
end

@testset "half precision" begin
    @test foreach_sub_scalar!([zeros(Float16, 1)], [Float16[2.5]], 1) == [[1.5]]
    bits = UInt16[0x4040]  # 3
    xs = [reinterpret(Core.BFloat16, bits)]
    foreach_sub_scalar!(xs, xs, 1)
    @test bits == [0x4000]
end

@testset "wrapper $name" for (name, wrap) in (
    "transpose" => transpose,
    "adjoint" => adjoint,
    "row vector" => A -> view(A, :, 2)',
    "scalar view" => A -> view(A, 2, 3),
    "linear view" => A -> view(A, 3:5:20),
    "trailing index" => A -> view(A, 2:3, 2, 1:1),
    "reshaped rows" => A -> reshape(view(A, :, 1:2:5), 2, 2, 3),
    "reshaped steps" => A -> vec(view(A, 1:2:3, :)),
    "narrowed" => A -> view(reinterpret(UInt16, view(A, 2:3, 1:2:5)), 2:3, :),
    "widened" => A -> reinterpret(Int64, view(A, 1:2, 6:-2:1)),
    "split" => A -> view(reinterpret(reshape, Int16, view(A, 2, :)), 2, :),
    "joined" => A -> reinterpret(reshape, Int64, view(A, 3:4, :)),
    "memory" => A -> view(A.ref.mem, 2:4),
)
    A = rand(Xoshiro(1), Int32, 4, 6)
    expected, x = copy(A), wrap(A)
    @test foreach_copy!([zeros(eltype(x), size(x))], [x])[1] == collect(x)
    zero!(x)
    fill!(wrap(expected), 0)
    @test A == expected
end

@testset "what is not strided memory is refused" begin
    A = ones(3, 3)
    for x in (
        trues(3),
        view(trues(3), 1:2),
        ones(ComplexF32, 2, 2)',
        view(ones(ComplexF32, 2, 2)', 1, :),
        view(A, [1, 3], :),
        vec(view(A, 1:2, :)),
        reinterpret(Float64, view(ones(Float32, 4), 1:2:3)),
        reinterpret(reshape, Float64, view(ones(Float32, 3, 2), 1:2, :)),
        1:3,
        Any[1],
        [big(1)],
        Union{Int,Missing}[1],
        codeunits("text"),
        view(codeunits("text"), 1:2),
    )
        @test_throws ArgumentError zero!(x)
    end
    @test_throws ArgumentError foreach_copy!([A], [1.0])
    @test foreach_copy!([zeros(UInt8, 2)], [codeunits("ab")]) == [[0x61, 0x62]]
end

@testset "a view that outlives its parent's length is refused" begin
    A = ones(100)
    tail = view(A, 90:100)
    resize!(A, 10)
    @test_throws "outside its parent" zero!(tail)
end

@testset "a repeated element is an input, but no output" begin
    repeated = view([7, 8], StepRangeLen(2, 0, 3))
    @test foreach_copy!([zeros(Int, 3)], [repeated]) == [[8, 8, 8]]
    test_refused(() -> foreach_copy!([repeated], [[1, 2, 3]]), INVALID, "out[0]")
    @test parent(zero!(repeated)) == [7, 0]
end

@testset "misaligned data is refused" begin
    bytes = ones(UInt8, 9)
    test_refused(() -> zero!(reinterpret(Float32, view(bytes, 2:9))), INVALID, "align")
    @test all(isone, bytes)
end
