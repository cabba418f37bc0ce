# Every test holds on every back end and in strict mode. Run it with several threads.

using OpenACLNN
using Random: Xoshiro, randperm
using Test

const INVALID = 161002

"Tests that `f` throws an `AclError` of this status, whose message holds `text`."
function test_refused(f, status, text)
    error = (@test_throws AclError f()).value
    @test error.status == status
    @test contains(error.message, text)
end

@testset "OpenACLNN" begin
    @test isempty(detect_ambiguities(OpenACLNN; recursive=true))
    @test isempty(detect_unbound_args(OpenACLNN; recursive=true))
    @test isempty(Docs.undocumented_names(OpenACLNN))
    @testset "$name" for name in (
        "operators", "checked", "conversions", "arrays", "errors", "devices", "tasks", "loading",
    )
        include("$name.jl")
    end
end
