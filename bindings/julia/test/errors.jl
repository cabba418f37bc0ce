@testset "a bad position is named as Julia counts, and nothing is written" begin
    A = [1 2; 3 4]
    test_refused(() -> put_at!(A, [1, 5], [8, 9]), INVALID, "positions[2] is 5, outside 1:4")
    test_refused(() -> put_at!(A, [1, 0], [8, 9]), INVALID, "positions[2] is 0")
    test_refused(() -> put_at!(A, [typemin(Int)], [8]), INVALID, "positions[1]")
    test_refused(() -> put_at!(A, [typemax(UInt)], [8]), INVALID, "positions[1]")
    test_refused(() -> put_at!(A, [CartesianIndex(3, 1)], [8]), INVALID, "outside (2, 2)")
    @test_throws ArgumentError put_at!(A, [true], [8])
    @test_throws ArgumentError put_at!(A, [1.0], [8])
    @test A == [1 2; 3 4]
end

@testset "stack!" begin
    out = zeros(Int, 2, 2)
    test_refused(() -> stack!(out, [[1, 2], [3, 4]]; dims=0), INVALID, "dims is 0, outside 1:2")
    test_refused(() -> stack!(out, [[1, 2], [3, 4]]; dims=3), INVALID, "dims is 3")
    test_refused(() -> stack!(out, [[1, 2]]), INVALID, "needs (2, 1)")
    test_refused(() -> stack!(out, []), INVALID, "empty")
    test_refused(() -> stack!(out, [[1, 2], [3]]), INVALID, "xs[2] has size (1,)")
    @test_throws InexactError stack!(out, [[1, 2], [3, 4.5]])
    @test_throws ArgumentError stack!(out, [1.0:2.0, 3.0:4.0])
    @test iszero(out)
end

@testset "a partner of size $dims" for dims in ((2, 4), (3, 2), (6,), (2, 3, 1), (2, 2))
    outs, xs = [zeros(Float32, 2), zeros(Float32, dims)], [ones(Float32, 2), ones(Float32, 2, 3)]
    text = "outs[2] has size $dims, but xs[2] has (2, 3)"
    test_refused(() -> foreach_copy!(outs, xs), INVALID, text)
    test_refused(() -> foreach_sub_scalar!(outs, xs, 0.1), INVALID, text)
    test_refused(() -> foreach_sub_scalar!(outs[1:1], xs, 0.1), INVALID, "but xs has 2")
    @test all(iszero, outs)
end

@testset "an error has a kind, whatever message was left unread" begin
    function kind(f)
        OpenACLNN.Raw.openaclnnSetThreadCount(0)
        return (@test_throws AclError f()).value.kind
    end
    @test kind(() -> zero!([UInt64(1)])) === :type
    @test kind(() -> foreach_sub_scalar!([[1.0]], [Float32[1]], 0.1)) === :type
    @test kind(() -> put_at!([1], [2], [0])) === :index
    @test kind(() -> OpenACLNN.Checked.inplace_put!([1], [1], [0], false)) === :index
    @test kind(() -> stack!([0;;], [[1]]; dims=3)) === :index
    @test kind(() -> put_at!([1], [1], [0, 0])) === :value
    @test kind(() -> DeviceArray{UInt8}(undef, 2^60)) === :memory
    @test_throws "counts from 0" put_at!([1], [1], [0, 0])
    @test_throws shown -> !contains(shown, "counts from 0") put_at!([1], [2], [0])
end

@testset "the library's status and message come through" begin
    test_refused(() -> foreach_copy!(Any[[0], Int8[0]], [[1], [3]]), INVALID, "member 1")
    deep = [ones(ntuple(_ -> 1, 9))]
    test_refused(() -> foreach_copy!(deep, deep), 561002, "x[0]")
    test_refused(() -> foreach_sub_scalar!([[1.0]], [[1.0]], 1), INVALID, "DOUBLE")
    test_refused(() -> put_at!([1.0], [1], [1]), INVALID, "source")
    test_refused(() -> zero!(ones(ntuple(_ -> 1, 26))), INVALID, "rank 26")
    @test_throws InexactError foreach_sub_scalar!([Int32[1]], [Int32[1]], 0.5)
    shown = r"^AclError: aclnnInplaceZero.*\(ACLNN_ERR_PARAM_INVALID, 161002\)"
    @test_throws shown zero!([UInt64(1)])
end

@testset "a failure of queued work is thrown once" begin
    stream, D = Stream(), DeviceArray([1, 2])
    test_refused(INVALID, "index[0] is 2") do
        OpenACLNN.Checked.inplace_put!(D, [2], [9], false; stream)
        synchronize(stream)
    end
    put_at!(D, [2], [9]; stream)
    @test Array(D) == [1, 9]
end

@testset "a call that throws an earlier failure writes nothing" for write! in (
    (outs, stream) -> foreach_copy!(outs, [Float32[7], Float32[8]]; stream),
    (outs, stream) -> foreach_sub_scalar!(outs, outs, 0.1; stream),
    (outs, stream) -> foreach_sub_scalar!(outs, reverse(outs), 0.1; stream),
)
    stream, outs = Stream(), Any[DeviceArray(Float32[0]), Float32[0]]
    test_refused(INVALID, "index[0] is 2") do
        OpenACLNN.Checked.inplace_put!(DeviceArray([1]), [2], [9], false; stream)
        write!(outs, stream)
    end
    synchronize(stream)
    @test Array.(outs) == [[0], [0]]
end

@testset "settings" begin
    test_refused(() -> OpenACLNN.set_thread_count(0), 100000, "0")
    test_refused(() -> OpenACLNN.set_thread_count(-1), INVALID, "-1")
    OpenACLNN.set_thread_count(3)
    @test OpenACLNN.thread_count() == 3
    version = OpenACLNN.Bundled.PROJECT.version
    @test contains(sprint(OpenACLNN.versioninfo), "openaclnn $version")
    @test get(ENV, "OPENACLNN_BACKEND", "auto") in ("auto", string(OpenACLNN.backend()))
end
