"What a fresh process prints, given `OPENACLNN_LIBRARY`."
function output_of(code, library)
    program = "using OpenACLNN; try $code catch error; showerror(stdout, error) end"
    julia = `$(Base.julia_cmd()) --project=$(Base.active_project()) -e $program`
    return read(addenv(julia, "OPENACLNN_LIBRARY" => library), String)
end

@testset "a library that will not do is named, and one that is loaded comes first" begin
    path = OpenACLNN.Library.dlpath(OpenACLNN.Library.handle())
    code = """
        attempt() = try zero!([1]) catch error; error.msg end
        println(attempt())
        ENV["OPENACLNN_LIBRARY"] = "libm.so.6"
        println(attempt())
        Libc.Libdl.dlopen($(repr(path)))
        println(attempt())
        """
    output = output_of(code, "no-such-library.so")
    @test contains(output, "cannot load OPENACLNN_LIBRARY=no-such-library.so")
    @test contains(output, "libm.so.6 is not openaclnn")
    @test endswith(output, "[0]\n")
end
