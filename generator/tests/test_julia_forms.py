"""No operator reaches Julia's `Ops` with a dimension or an index that nobody has read."""

import pytest

from generator import emitters, spec
from generator.emitters.julia_wording import reworded

ENTRY = """
[Pick]
args = "Tensor self, {parameter}, Tensor! out"
torch = "None"
brief = "Picks."
docs.{name} = "{doc}"
"""


def emit_with(checkout, parameter, doc):
    entry = ENTRY.format(parameter=parameter, name=parameter.split()[-1], doc=doc)
    with (checkout / "spec/movement.toml").open("a") as file:
        file.write(entry)
    return emitters.emit(checkout, spec.read(checkout / "spec"))


@pytest.mark.parametrize(
    ("parameter", "doc"), [("int64 level", "Which one."), ("Tensor rows", "Positions, from 0.")]
)
def test_an_unclassified_parameter_fails(checkout, parameter, doc):
    with pytest.raises(spec.SpecError, match=f"Pick: say how `{parameter.split()[-1]}` reads"):
        emit_with(checkout, parameter, doc)


def test_a_default_covers_a_new_operator(checkout):
    ops = emit_with(checkout, "int64 dim", "An axis.")["bindings/julia/src/Ops.jl"]
    assert "function pick!(out, self, dim; stream=nothing)" in ops


def test_texts_speak_in_julias_terms():
    text = "As aclnnCast, a tensor of FLOAT, INT8 and HIFLOAT8 along the last axis of `selfRef`."
    assert reworded(text, ["selfRef"], ["Cast"]) == (
        "As `cast!`, an array of `Float32` and `Int8` along the first dimension of `self`."
    )
