# The core sees no array types, so it can be compiled ahead. Nothing is run: the library may not be
# built yet.
for (f, types...) in (
    (Library.handle,),
    (release, Buffer),
    (release, StreamOwner),
    (Buffer, Int, Bool),
    (Stream,),
    (synchronize, Stream),
    (transfer!, Frame),
    (run!, Frame, String, Nothing),
    (run!, Frame, String, Stream),
    (take_frame,),
    (give_back, Frame),
    (zero!, Vector{Float32}),
    (foreach_copy!, Vector{Vector{Float32}}, Vector{Vector{Float32}}),
)
    precompile(f, types)
end
