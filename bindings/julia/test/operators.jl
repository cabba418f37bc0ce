# Against Base, on random strided views. Whole parents are compared, so gaps must keep their values.

"A parent, and a function that makes a stepped, reversed and permuted view of that size into it."
function random_strided(dims::Dims{N}) where {N}
    order, steps = randperm(rng, N), rand(rng, (1, 1, 2, -1, -3), N)
    extents = dims[invperm(order)]
    ranges = ntuple(N) do axis
        step, length = steps[axis], extents[axis]
        range(step > 0 ? 2 : 1 - step * length; step, length)
    end
    parent = rand(rng, Int32, ntuple(axis -> 2 + extents[axis] * abs(steps[axis]), N))
    permuted(A) = issorted(order) ? A : PermutedDimsArray(A, order)
    return parent, A -> permuted(view(A, ranges...))
end

random_size(rank=rand(rng, 0:2)) = Tuple(rand(rng, (0, 1, 1, 2, 2, 3, 3, 4, 5), rank))

"Tests that `ours` and `base` leave the same parents, on host and device."
function test_against(base, ours, sizes...)
    @nospecialize
    cases = Any[random_strided(dims) for dims in sizes]
    function outcome(f, place)
        parents = Any[place(parent) for (parent, _) in cases]
        f(Any[case[2](parent) for (case, parent) in zip(cases, parents)])
        return Any[Array(parent) for parent in parents]
    end
    expected = outcome(base, copy)
    @test outcome(ours, copy) == expected
    @test outcome(ours, DeviceArray) == expected
end

# A plain loop compiles faster than a broadcast for each type of view.
function subtract!(@nospecialize(out), @nospecialize(x), s)
    for i in 1:length(x)
        out[i] = x[i] - s
    end
end

@testset "foreach_copy! and foreach_sub_scalar!" for _ in 1:40
    sizes = [fill(random_size(), 2) for _ in 1:rand(rng, 0:3)]
    xs, outs, s = 1:2:(2 * length(sizes)), 2:2:(2 * length(sizes)), rand(rng, Int32)
    sizes = reduce(vcat, sizes; init=Dims[])
    test_against(A -> foreach_copy!(A[outs], A[xs]), sizes...) do A
        subtract!.(A[outs], A[xs], Int32(0))
    end
    test_against(A -> foreach_sub_scalar!(A[outs], A[xs], s), sizes...) do A
        subtract!.(A[outs], A[xs], s)
    end
    test_against(A -> subtract!.(A, A, s), A -> foreach_sub_scalar!(A, A, s), sizes...)
end

@testset "put_at!" for _ in 1:40, accumulate in (false, true)
    target, values = max.(random_size(), 1), random_size()
    positions = rand(rng, 1:prod(target), prod(values))
    test_against(A -> put_at!(A[1], positions, A[2]; accumulate), target, values) do A
        for (p, v) in zip(positions, A[2])
            A[1][p] = accumulate ? A[1][p] + v : v
        end
    end
end

@testset "stack!" for _ in 1:40
    inner, count = random_size(), rand(rng, 1:3)
    dims = rand(rng, [Colon(); 1:(length(inner) + 1)])
    outer = size(stack(fill(zeros(inner), count); dims))
    test_against(A -> stack!(A[1], A[2:end]; dims), outer, fill(inner, count)...) do A
        A[1] .= stack(Array{Int32,length(inner)}[collect(x) for x in A[2:end]]; dims)
    end
end

@testset "zero!" for _ in 1:40
    test_against(A -> fill!(A[1], 0), A -> zero!(A[1]), random_size())
end

@testset "each returns its destination" begin
    A, outs = Float32[1, 2], (Float32[0, 0],)
    @test foreach_copy!(outs, (A,)) === outs
    @test foreach_sub_scalar!(outs, (x for x in [A]), 1) === outs
    @test outs[1] == [0, 1]
    @test put_at!(A, [1], Float32[5]) === A
    @test stack!(A, [fill(1), fill(2)]) === A
    @test zero!(A) === A
end

@testset "positions are what Base takes" begin
    @test put_at!([1 2; 3 4], 2:3, [0, 9]) == [1 9; 0 4]
    @test put_at!([1 2; 3 4], [CartesianIndex(1, 2)], [9]) == [1 9; 3 4]
    @test put_at!([1, 2], [CartesianIndex(2)], [9]) == [1, 9]
    @test put_at!([1, 2], DeviceArray(UInt8[2]), [9]) == [1, 9]
    @test put_at!([1, 2], Int[], Int[]) == [1, 2]
end

@testset "stack! of a matrix of arrays, and of several types" begin
    xs = [[i, j, i * j] for i in 1:2, j in 1:4]
    @test stack!(zeros(Int, 3, 2, 4), xs) == stack(xs)
    @test stack!(zeros(Int, 8, 3), xs; dims=1) == stack(xs; dims=1)
    mixed = ([true, false], Int8[-1, 2], Float32[0.5, 4])
    @test stack!(zeros(ComplexF64, 2, 3), mixed) == stack(mixed)
end

@testset "operands may overlap" begin
    A = collect(1:6)
    foreach_copy!([view(A, 2:6)], [view(A, 1:5)])
    @test A == [1, 1, 2, 3, 4, 5]
    a, b, c = [1], [2], [3]
    foreach_copy!([b, c], [a, b])
    @test c == [1]
    B = Int32[1, 2, 3, 4, 5, 6]
    foreach_sub_scalar!([view(B, 1:2:5), view(B, 2:2:6)], [view(B, 2:2:6), view(B, 1:2:5)], 1)
    @test B == [1, 0, 3, 2, 5, 4]
    M = [1 2; 3 4]
    @test stack!(M, eachrow(M)) == [1 3; 2 4]
    @test put_at!(M, 4:-1:1, M) == [4 2; 3 1]
end

@testset "a list may be longer than a device takes at once" begin
    xs = [[i, -i] for i in 1:600]
    @test foreach_copy!(zero.(xs), xs) == xs
end
