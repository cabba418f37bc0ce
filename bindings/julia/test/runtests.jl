# Every test holds on every back end and in strict mode. Run it with several threads.
# Arguments name the files to run, without ".jl"; the default is all.

using LinearAlgebra: I, LowerTriangular, UpperTriangular, dot, norm, tril, triu
using OpenACLNN
using OpenACLNN: Checked, Ops, Raw, host_array, infer
using Random: Xoshiro, randperm, shuffle
using Test

const INVALID = 161002
const rng = Xoshiro(6)

"Distinct numbers in (0, 1), so that no order is in doubt."
sample(dims...) = reshape(shuffle(rng, 1:prod(dims)) ./ (prod(dims) + 1), dims)

"Tests that `f` throws an `AclError` of this status, whose message holds `text`."
function test_refused(f, status, text)
    error = (@test_throws AclError f()).value
    @test error.status == status
    @test contains(error.message, text)
end

const FILES = [
    "operators", "families", "dimensions", "indices", "foreach", "outputs", "checked",
    "conversions", "arrays", "errors", "devices", "tasks", "allocations", "training", "loading",
    "package",
]

@testset "OpenACLNN" begin
    @testset "$name" for name in (isempty(ARGS) ? FILES : ARGS)
        include("$name.jl")
    end
end
