"""An entry in the spec and one file make an operator, whatever its arguments."""

import ast
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from generator.__main__ import main

BLEND = Path(__file__).parent / "blend"
ROOT = BLEND.parents[2]


@pytest.fixture(scope="module")
def generated(shared_checkout):
    shutil.copy(BLEND / "blend.toml", shared_checkout / "spec")
    assert main(["--root", str(shared_checkout)]) == 0
    return shared_checkout


@pytest.fixture(scope="module")
def program(generated):
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{generated}/include"]
    subprocess.run(["cc", "-c", *flags, BLEND / "main.c"], cwd=generated, check=True)
    sources = [BLEND / "blend.cpp", "src/ops/generated/blend.cpp", "main.o"]
    library = [os.environ["OPENACLNN_STATIC_LIBRARY"], "-pthread", "-ldl"]
    compile_and_link = ["c++", "-std=c++20", *flags, "-Isrc", f"-I{ROOT}/src", *sources, *library]
    subprocess.run([*compile_and_link, "-o", "blend"], cwd=generated, check=True)
    return generated / "blend"


@pytest.mark.parametrize("strict", ["0", "1"])
@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        # (2 * (3 * 6 + 0.125) + 2 * 5 + 0.25) * 0.5 * 4 * -3 * -1, on a canvas of 100
        (["add"], "379 279 [3]"),
        (["add", "with optionals"], "3310 3210 [3]"),
        (["mix"], '161002 aclnnBlendGetWorkspaceSize: mode is "mix", but must be "add"'),
        (["a" * 256], "161002 aclnnBlendGetWorkspaceSize: mode has over 255 characters"),
    ],
    ids=["plain", "optionals", "refused", "endless"],
)
def test_it_runs(program, strict, arguments, printed):
    settings = {"OPENACLNN_BACKEND": "cpu", "OPENACLNN_STRICT": strict}
    assert subprocess.check_output([program, *arguments], env=settings, text=True) == printed + "\n"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("include/aclnnop/aclnn_ops_nn.h", '#include "aclnn_blend.h"'),
        ("tests/npu/standin/generated/nn.cpp", "STANDIN_PHASE_TWO(aclnnBlend)"),
        ("bindings/python/openaclnn/_signatures.py", "array[] layers, array? mask, array& "),
        ("bindings/rust/openaclnn-sys/src/abi.rs", "pub fn aclnnBlendGetWorkspaceSize("),
        ("bindings/rust/openaclnn/src/generated/ops.rs", "pub fn blend("),
        ("bindings/julia/src/Raw.jl", "@native aclnnBlendGetWorkspaceSize("),
        ("bindings/julia/src/Checked.jl", "function blend!("),
        ("docs/operator-list.md", "[Blend]"),
    ],
)
def test_it_is_listed_everywhere(generated, path, expected):
    assert expected in (generated / path).read_text()


def test_its_python_wrapper_takes_every_argument(generated):
    module = ast.parse((generated / "bindings/python/openaclnn/ops.py").read_text())
    [blend] = (node for node in module.body if getattr(node, "name", "") == "blend")
    assert " ".join(argument.arg for argument in blend.args.args) == (
        "layers mask canvas_ref floor gains order offsets shown mode opacity gamma repeats clamp "
        "dtype"
    )
