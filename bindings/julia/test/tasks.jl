in_tasks(f, items) = fetch.([Threads.@spawn f(item) for item in items])

@testset "tasks may write to each other's gaps" begin
    A = zeros(Int32, 4, 200)
    in_tasks(eachrow(A)) do row
        for _ in 1:100
            foreach_sub_scalar!([row], [row], 1)
            yield()
        end
    end
    @test A == fill(-100, 4, 200)
end

@testset "each task gets its own errors, as it moves and as finalizers run" begin
    shared = Stream()
    messages = in_tasks(1:8) do bad
        map(1:30) do round
            DeviceArray([round])
            round % 10 == 0 ? GC.gc(false) : yield()
            try
                stream = isodd(round) ? shared : nothing
                OpenACLNN.Checked.inplace_put!([0], [bad], [1], false; stream)
            catch error
                error.message
            end
        end
    end
    for (bad, seen) in enumerate(messages)
        @test all(contains("index[0] is $bad"), seen)
        @test !any(contains('\n'), seen)
    end
end

@testset "readers on many streams come before a later write" begin
    source = DeviceArray([7])
    readers = in_tasks(1:8) do _
        stream = Stream()
        foreach_copy!([DeviceArray([0])], [source]; stream)[1] => stream
    end
    zero!(source)
    @test all(reader -> Array(reader.first) == [7], readers)
end

@testset "every call into the library lets the collector run" begin
    code = only(code_typed(Raw.openaclnnSynchronizeStream, (Ptr{Cvoid}, Ptr{Cvoid}))).first.code
    calls = [statement for statement in code if Meta.isexpr(statement, :foreigncall)]
    is_gc_safe(call) = call.args[5].value isa Tuple && last(call.args[5].value) === true
    @test is_gc_safe(last(calls))
end
