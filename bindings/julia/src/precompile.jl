# The core sees no array types, so it can be compiled ahead. Nothing is run: the library may not be
# built yet.
for (f, types...) in (
    (Library.handle,),
    (start_runtime,),
    (release, Buffer),
    (release, Queue),
    (run_on, Stream, Bool, Function, Function, Vector{Any}),
    (submit, Queue, Vector{Buffer}, Function, Function, Vector{Any}),
    (describe, Descriptors, Operand),
    (describe, Descriptors, Vector{Operand}),
    (Operand, Layout, Int32, Int, Vector{Int}, Bool),
    (zero!, Vector{Float32}),
    (foreach_copy!, Vector{Vector{Float32}}, Vector{Vector{Float32}}),
)
    precompile(f, types)
end
