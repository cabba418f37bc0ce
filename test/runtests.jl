# Where Pkg.test looks for the suite of the Julia package. The library's tests are in tests/.
include("../bindings/julia/test/runtests.jl")
