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
    test_refused(() -> stack!(out, [[1, 2], [3]]), INVALID, "tensors[1]")
    test_refused(() -> stack!(out, [[1.5, 2], [3, 4]]), INVALID, "DOUBLE")
    @test iszero(out)
end

@testset "the library's status and message come through" begin
    outs = [[0, 0], [0]]
    test_refused(() -> foreach_copy!(outs, [[1, 2], [3, 4]]), 561002, "out[1]")
    @test outs == [[0, 0], [0]]
    test_refused(() -> foreach_sub_scalar!([[1.0]], [[1.0]], 1), INVALID, "DOUBLE")
    test_refused(() -> put_at!([1.0], [1], [1]), INVALID, "source")
    test_refused(() -> zero!(ones(ntuple(_ -> 1, 26))), INVALID, "26 axes")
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

@testset "settings" begin
    test_refused(() -> OpenACLNN.set_thread_count(0), 100000, "0")
    test_refused(() -> OpenACLNN.set_thread_count(-1), INVALID, "-1")
    OpenACLNN.set_thread_count(3)
    @test OpenACLNN.thread_count() == 3
    version = OpenACLNN.Library.package_version()
    @test contains(sprint(OpenACLNN.versioninfo), "openaclnn $version")
    @test get(ENV, "OPENACLNN_BACKEND", "auto") in ("auto", string(OpenACLNN.backend()))
end
