from pathlib import Path

import pytest

from generator import emitters, headers, spec
from generator.__main__ import main
from generator.model import HeaderError
from generator.text import NOTICE

BLEND = (Path(__file__).parent / "blend/blend.toml").read_text()
FUNCTION = """#include "acl/acl_base.h"
/**
 * @brief Turns.
 * @param[in] angle How far.
 */
ACL_FUNC_VISIBILITY void aclTurn(int64_t angle);"""


def test_constants_keep_value_sign_and_comment(checkout):
    constants = {each.name: each for each in headers.parse(checkout / "include").constants}
    assert constants["ACL_STREAM_CPU_SCHEDULE"].value == 16
    assert constants["ACL_STREAM_CPU_SCHEDULE"].unsigned
    assert constants["ACL_ERROR_NONE"].doc == "Another name for `ACL_SUCCESS`."
    assert constants["ACL_ERROR_WRITE_FILE"].doc == constants["ACL_ERROR_UNINITIALIZE"].doc


def test_every_output_is_marked(checkout):
    for text in emitters.emit(checkout, spec.read(checkout / "spec")).values():
        assert NOTICE in text.splitlines()[0]


@pytest.mark.parametrize(
    ("header", "complaint"),
    [
        ("this is not C", "unknown type name"),
        ("/** Doc. */\nextern int counter;", "new.h:2: counter: a VAR_DECL"),
        ("/** Doc. */\ntypedef struct Pair { int a : 1; } Pair;", "only plain fields"),
        ("/** Doc. */\ntypedef void (*Callback)(int);", "is not understood"),
        ("/** Doc. */\n#define TWICE(x) x + x", "plain integer"),
        ("#define UNEXPLAINED 1", "no Doxygen comment"),
        ("/** Doc. */\ntypedef enum Narrow { ONLY /**< Doc. */ } Narrow;", "_FORCE_INT32"),
        (FUNCTION.replace("@param[in]", "@param"), "command is not understood"),
        (FUNCTION.replace("] angle", "] axis"), "needs a @param"),
        (FUNCTION.replace("int64_t", "long"), "`long` is not understood"),
        (FUNCTION.replace("ACL_FUNC_VISIBILITY ", ""), "not exported"),
        (FUNCTION.replace("aclTurn", "aclnnTurnGetWorkspaceSize"), "belongs in spec/"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_header_that_is_not_understood_is_refused(checkout, header, complaint):
    (checkout / "include/new.h").write_text(header + "\n")
    with pytest.raises(HeaderError, match=complaint):
        emitters.emit(checkout, spec.read(checkout / "spec"))


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("int8 repeats", "long repeats", "`long repeats` is not understood"),
        ("int8 repeats", "int8! repeats", "cannot be written"),
        ("int8 repeats", "int8? repeats", "cannot be optional"),
        ("Scalar? floor", "Scalar(limit) floor", "use `limit`"),
        ('repeats = "And a last."', "", "`repeats` needs a line in `docs`"),
        ("library =", "libary =", "no field `libary`"),
        ("library =", 'not_inferred = ["mask"]\nlibrary =', "`mask`, which is no output"),
        ('torch = "None"', "", "'torch' is missing"),
        ('["FLOAT"]', '["reals"]', "'reals' is missing or unknown"),
        ("[Blend", "[Stack", "declared twice"),
        ("[Blend]", "[Blend", "blend.toml"),
    ],
)
def test_an_entry_that_is_not_understood_is_refused(checkout, right, wrong, complaint):
    (checkout / "spec/blend.toml").write_text(BLEND.replace(right, wrong))
    with pytest.raises(spec.SpecError, match=complaint):
        spec.read(checkout / "spec")


@pytest.mark.parametrize(
    ("family", "parameter"),
    [("pointwise", "Tensor(number) y"), ("pointwise", "double(number) y"), ("foreach", "Tensor y")],
)
def test_a_family_refuses_an_argument_that_it_would_misread(checkout, family, parameter):
    path = checkout / f"spec/{family}.toml"
    path.write_text(path.read_text().replace('args = "', f'args = "{parameter}, ', 1))
    with pytest.raises(spec.SpecError, match="but its family takes"):
        spec.read(checkout / "spec")


def test_keywords_and_shapes_are_escaped_in_each_language(checkout):
    entry = BLEND.replace("repeats", "unsafe").replace("gamma", "finally")
    (checkout / "spec/blend.toml").write_text(entry.replace("And a last.", "A [K], as `x[0]`."))
    outputs = emitters.emit(checkout, spec.read(checkout / "spec"))
    for path, expected in [
        ("rust/openaclnn-sys/src/abi.rs", "unsafe_: i8"),
        ("rust/openaclnn/src/generated/ops.rs", "unsafe_: i8"),
        ("rust/openaclnn-sys/src/abi.rs", r"A \[K], as `x[0]`."),
        ("rust/openaclnn/src/generated/ops.rs", r"A \[K], as `x[0]`."),
        ("julia/src/Raw.jl", "finally_::Cfloat"),
        ("julia/src/Checked.jl", '"finally", finally_)'),
        ("python/openaclnn/ops.py", "finally_: Real"),
    ]:
        assert expected in outputs[f"bindings/{path}"]


def test_check_fails_until_the_output_is_written_again(checkout, capsys):
    write, check = ["--root", str(checkout)], ["--root", str(checkout), "--check"]
    entry, header = checkout / "spec/blend.toml", checkout / "include/aclnnop/aclnn_blend.h"
    assert main(write) == 0
    for change in (lambda: entry.write_text(BLEND), entry.unlink):
        change()
        assert main(check) == 1
        assert "aclnn_blend.h is stale" in capsys.readouterr().err
        assert main(write) == 0
        assert header.exists() == entry.exists()
    assert main(check) == 0
