# The Foreach family, with each form of its last operand.

mixed_list() = Array[Float32.(sample(2, 3)), sample(4), Float32.(sample(1))]

"Compares member by member, as precisely as the type of each allows."
function test_members(results, f, lists...)
    @nospecialize
    @test length(results) == length(lists[1])
    for (result, operands...) in zip(results, lists...)
        at(i) = (operand isa Number ? operand : operand[i] for operand in operands)
        @test size(result) == size(operands[1])
        @test all(i -> result[i] ≈ eltype(result)(f(at(i)...)), eachindex(result))
    end
end

@testset "$operator" for (operator, f) in Any[
    foreach_add! => +,
    foreach_sub! => -,
    foreach_mul! => *,
    foreach_div! => /,
    foreach_pow! => ^,
    foreach_maximum! => max,
    foreach_minimum! => min,
]
    xs, ys, numbers = mixed_list(), mixed_list(), Any[2, 0.5, 0.25f0]
    test_members(operator(undef, xs, ys), f, xs, ys)
    test_members(operator(undef, xs, 0.5), f, xs, fill(0.5, 3))
    test_members(operator(undef, xs, numbers), f, xs, numbers)
    test_members(operator(undef, xs[1:1], fill(0.5f0)), f, xs[1:1], [0.5])
end

@testset "further operands" begin
    xs, ys, zs, numbers = mixed_list(), mixed_list(), mixed_list(), (2, 0.5, 0.25)
    test_members(foreach_add!(undef, xs, ys, 3), (x, y) -> x + 3y, xs, ys)
    test_members(foreach_sub!(undef, xs, ys, 3), (x, y) -> x - 3y, xs, ys)
    test_members(foreach_pow!(undef, 2, xs), exp2, xs)
    test_members(foreach_mul!(undef, xs, (n for n in numbers)), *, xs, numbers)
    for (operator, f) in Any[foreach_addcmul! => *, foreach_addcdiv! => /]
        combined = (x, y, z, n=1) -> x + n * f(y, z)
        test_members(operator(undef, xs, ys, zs), combined, xs, ys, zs)
        test_members(operator(undef, xs, ys, zs, numbers), combined, xs, ys, zs, numbers)
    end
    lerp(x, y, w) = x + w * (y - x)
    test_members(foreach_lerp!(undef, xs, ys, zs), lerp, xs, ys, zs)
    test_members(foreach_lerp!(undef, xs, ys, 0.25), lerp, xs, ys, fill(0.25, 3))
    test_members(foreach_lerp!(undef, xs, ys, numbers), lerp, xs, ys, numbers)
end

@testset "one list" begin
    xs = mixed_list()
    test_members(foreach_sqrt!(undef, xs), sqrt, xs)
    test_members(foreach_neg!(undef, xs), -, xs)
    halves = [[-2.5, 1.5]]
    roundings = (foreach_round!, foreach_floor!, foreach_ceil!, foreach_trunc!, foreach_frac!)
    @test stack(f(undef, halves)[1] for f in roundings) == [-2 -3 -2 -2 -0.5; 2 1 2 1 0.5]
    @test foreach_norm!(zeros(3), xs) ≈ [norm(x) for x in xs] rtol = 1e-6
    @test only(foreach_norm!(undef, xs, Inf)[2]) == maximum(xs[2])
    state = (ones(Float16, 2), [7], [true])
    @test foreach_zero!(state) === state && all(iszero, state)
end

@testset "a copy casts between floats, and no further" begin
    bits = UInt16[0]
    outs = Any[Float16[0], reinterpret(Core.BFloat16, bits), [0.0], [0]]
    foreach_copy!(outs, Any[[0.1], Float32[3], Float16[0.5], [7]])
    @test (outs[1], bits, outs[3], outs[4]) == (Float16[0.1], [0x4040], [0.5], [7])
    @test_throws AclError foreach_copy!(Any[[0.0], outs[4]], Any[[1.0], [1.5]])
    @test outs[4] == [7]
end

@testset "a refused list is left as it was" begin
    xs = Any[Float32[1], [2]]
    @test_throws AclError foreach_div!(xs, xs, 2)
    @test_throws AclError foreach_add!(xs, xs, [1])
    @test_throws AclError foreach_lerp!(xs, xs, Any[Float32[3], [4]], [0.5, 0.5])
    test_refused(() -> foreach_lerp!(xs, xs, xs, [0.5]), INVALID, "weight has 1")
    test_refused(() -> foreach_add!(xs, xs, nothing), INVALID, "not a number or a list")
    @test xs == [[1], [2]]
end
