import ast
import shutil
from pathlib import Path

import pytest

from generator import emitters, headers
from generator.__main__ import main
from generator.model import Direction, HeaderError, Kind
from generator.text import NOTICE

HERE = Path(__file__).parent
INCLUDE = HERE.parents[2] / "include"
BLEND = (HERE / "aclnn_blend.h").read_text()


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(INCLUDE, tmp_path / "include")
    return tmp_path


@pytest.fixture(scope="module")
def with_blend(tmp_path_factory):
    include = shutil.copytree(INCLUDE, tmp_path_factory.mktemp("blend") / "include")
    (include / "aclnnop/aclnn_blend.h").write_text(BLEND)
    return headers.parse(include)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("bindings/python/openaclnn/_abi.py", "aclnnStatus aclnnBlendGetWorkspaceSize("),
        ("bindings/rust/openaclnn-sys/src/abi.rs", "pub fn aclnnBlendGetWorkspaceSize("),
        ("bindings/rust/openaclnn/src/checked.rs", "pub fn blend("),
        ("bindings/rust/openaclnn/src/checked.rs", "let coverage = call.outputs(coverage)?;"),
        ("bindings/julia/src/Raw.jl", "@native aclnnBlendGetWorkspaceSize("),
        ("bindings/julia/src/Checked.jl", "function blend!("),
        ("bindings/julia/src/Checked.jl", "outputs(coverage)"),
        ("bindings/python/openaclnn/_checked.py", 'list("coverage", coverage, written=True)'),
    ],
)
def test_a_new_operator_reaches_every_language(with_blend, path, expected):
    output = emitters.emit(with_blend)[path]
    assert expected in output
    assert "Mixes layers into a canvas." in output


def test_the_python_wrapper_of_a_new_operator_is_python(with_blend):
    module = ast.parse(emitters.emit(with_blend)["bindings/python/openaclnn/_checked.py"])
    [blend] = (node for node in module.body if getattr(node, "name", "") == "blend")
    assert ast.unparse(blend.args) == (
        "layers: Iterable[object], mask: object, canvas_ref: object, opacity: float, gamma: float, "
        "dim: int, clamp: bool, coverage: Iterable[object], *, stream: Stream | None=None"
    )


def test_directions_come_from_the_comment_and_not_from_const(with_blend):
    [blend] = (operator for operator in with_blend.operators if operator.name == "Blend")
    assert {argument.name: (argument.kind, argument.direction) for argument in blend.arguments} == {
        "layers": (Kind.TENSOR_LIST, Direction.IN),
        "mask": (Kind.TENSOR, Direction.IN),
        "canvasRef": (Kind.TENSOR, Direction.IN_OUT),
        "opacity": (Kind.ATTRIBUTE, Direction.IN),
        "gamma": (Kind.ATTRIBUTE, Direction.IN),
        "dim": (Kind.ATTRIBUTE, Direction.IN),
        "clamp": (Kind.ATTRIBUTE, Direction.IN),
        "coverage": (Kind.TENSOR_LIST, Direction.OUT),
    }
    assert blend.plan.details == ("Later layers cover earlier ones.",)


def test_constants_keep_value_sign_and_comment(with_blend):
    constants = {constant.name: constant for constant in with_blend.constants}
    assert constants["ACL_STREAM_CPU_SCHEDULE"].value == 16
    assert constants["ACL_STREAM_CPU_SCHEDULE"].unsigned
    assert constants["ACL_ERROR_NONE"].doc == "Another name for `ACL_SUCCESS`."
    assert constants["ACL_ERROR_WRITE_FILE"].doc == constants["ACL_ERROR_UNINITIALIZE"].doc


def test_every_output_is_marked(with_blend):
    for text in emitters.emit(with_blend).values():
        assert NOTICE in text.splitlines()[0]


@pytest.mark.parametrize(
    ("header", "complaint"),
    [
        ("this is not C", "unknown type name"),
        ("/** Doc. */\nextern int counter;", "new.h:2: counter: a VAR_DECL"),
        ("/** Doc. */\ntypedef struct Pair { int a; } Pair;", "STRUCT_DECL"),
        ("/** Doc. */\ntypedef void (*Callback)(int);", "is not understood"),
        ("/** Doc. */\n#define TWICE(x) x + x", "plain integer"),
        ("#define UNEXPLAINED 1", "no Doxygen comment"),
        ("/** Doc. */\ntypedef enum Narrow { ONLY /**< Doc. */ } Narrow;", "_FORCE_INT32"),
        (BLEND.replace("@param[in] dim", "@param dim"), "command is not understood"),
        (BLEND.replace("@param[in] dim", "@param[in] axis"), "needs a @param"),
        (BLEND.replace("Later", "@note Later"), "command is not understood"),
        (BLEND.replace("int64_t dim", "long dim"), "`long` is not understood"),
        (BLEND.replace("int64_t dim", "int64_t* dim"), "cannot pass `dim`"),
        (BLEND.replace("aclnnBlend(void", "aclnnMix(void"), "no second phase"),
        (BLEND.replace("ACLNN_API ", ""), "not exported"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_understood_is_refused(checkout, header, complaint):
    (checkout / "include/new.h").write_text(header + "\n")
    with pytest.raises(HeaderError, match=complaint):
        headers.parse(checkout / "include")


def test_check_fails_until_the_output_is_written_again(checkout, capsys):
    write, check = ["--root", str(checkout)], ["--root", str(checkout), "--check"]
    assert main(write) == 0
    assert main(check) == 0
    (checkout / "include/aclnnop/aclnn_blend.h").write_text(BLEND)
    assert main(check) == 1
    assert "_abi.py is stale" in capsys.readouterr().err
    assert main(check) == 1
    assert main(write) == 0
    assert main(check) == 0
