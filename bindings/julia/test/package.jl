@test isempty(detect_ambiguities(OpenACLNN; recursive=true))
@test isempty(detect_unbound_args(OpenACLNN; recursive=true))
@test isempty(Docs.undocumented_names(OpenACLNN))
@test isempty(Docs.undocumented_names(Ops))

@testset "an operator is in Ops, or its module says why not" begin
    is_operator(name) = endswith(string(name), '!') && !startswith(string(name), '#')
    left = setdiff(filter(is_operator, names(Checked; all=true)), names(Ops))
    reasons = only(values(Docs.meta(Ops)[Docs.Binding(Ops, :Ops)].docs)).text[1]
    @test :convolution! in left
    @test all(name -> contains(reasons, "`$name`"), left)
end
