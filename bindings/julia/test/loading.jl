"What a fresh process prints, given `OPENACLNN_LIBRARY` and other variables."
function output_of(code, library, variables...)
    program = "using OpenACLNN; try $code catch error; showerror(stdout, error) end"
    julia = `$(Base.julia_cmd()) --project=$(Base.active_project()) -e $program`
    command, output = addenv(julia, "OPENACLNN_LIBRARY" => library, variables...), IOBuffer()
    @test success(pipeline(command; stdout=output, stderr=output))
    return String(take!(output))
end

const LIBRARY = OpenACLNN.Library.dlpath(OpenACLNN.Library.handle())

@testset "a library that will not do is named, and one that is loaded comes first" begin
    code = """
        attempt() = try zero!([1]) catch error; error.msg end
        println(attempt())
        ENV["OPENACLNN_LIBRARY"] = "libm.so.6"
        println(attempt())
        Libc.Libdl.dlopen($(repr(LIBRARY)))
        println(attempt())
        """
    output = output_of(code, "no-such-library.so")
    @test contains(output, "cannot load OPENACLNN_LIBRARY=no-such-library.so")
    @test contains(output, "libm.so.6 is not openaclnn")
    @test contains(output, "\n[0]\n")
end

@testset "a copy on the loader's path is left alone, even under the vendor's names" begin
    mktempdir() do folder
        cp(realpath(LIBRARY), joinpath(folder, "libopenaclnn.so.0"))
        symlink("libopenaclnn.so.0", joinpath(folder, "libascendcl.so"))
        code = "OpenACLNN.versioninfo(); println(zero!([1]))"
        output = output_of(code, LIBRARY, "LD_LIBRARY_PATH" => folder)
        @test contains(output, "library: $LIBRARY\n")
        @test contains(output, "\n[0]\n")
    end
end

@testset "a library is of our major version, and not older" begin
    fits(found) = OpenACLNN.Library.is_compatible(found, v"0.2.1")
    @test !OpenACLNN.Library.is_compatible(v"0.1.0", OpenACLNN.Bundled.PROJECT.version)
    @test fits(v"0.2.1") && fits(v"0.3.0")
    @test !fits(v"0.2.0") && !fits(v"1.0.0")
end

@testset "without the sources, the error names the way out" begin
    mktempdir() do root
        @test_throws "set OPENACLNN_LIBRARY" OpenACLNN.Bundled.library(root)
    end
end
