"""Calls every function of `openaclnn.ops` on what tests/oracle draws, and compares with PyTorch."""

import importlib
import os
import random
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import openaclnn
import views
from openaclnn import ops

sys.path.append(str(Path(__file__).resolve().parents[3]))
with pytest.MonkeyPatch.context() as patch:
    # The oracle loads the library too, and would have later processes choose the plain CPU.
    patch.setenv("OPENACLNN_LIBRARY", views.library_path())
    for name in ("OPENACLNN_BACKEND", "OPENACLNN_STRICT"):
        patch.setenv(name, os.environ.get(name, ""))
    abi, case, compare, operands = (
        importlib.import_module(f"tests.oracle.{name}")
        for name in ("abi", "case", "compare", "operands")
    )
    snake_case = importlib.import_module("generator.model").snake_case

#: Their samplers give an output another type than the result's own, and so cast it.
CAST = {"Arange", "Linspace", "Eye", "Randperm", "Multinomial", "Topk"}
CAST |= {"RmsNorm", "AddRmsNorm", "BatchNorm", "MaxPool2dWithIndices", "MaxPool3dWithArgmax"}
CAST |= {"AdaptiveMaxPool2d", "AdaptiveMaxPool3d"}
#: Their later outputs are empty in PyTorch, outside training. The samplers give them room.
UNUSED = {"LogSigmoidForward", "BatchNorm"}
#: No input gives them a type, so they compute in this one.
ONLY_FLOAT = {"Arange", "Linspace", "Eye"}
#: Theirs choose the size too, and the numbers drawn depend on that.
RESIZED = {"NormalTensorFloat", "NormalTensorTensor", "NormalFloatTensor"}
RESIZED |= {"DropoutGenMask", "DropoutGenMaskV2"}

#: The vendor lays their data out in its own way, so over its stand-in nothing can run them.
PRIVATE = {"TransMatmulWeight", "MaxPool2dWithMask", "MaxPool2dWithMaskBackward"}
ON_NPU = openaclnn.info().backend == "npu"

every_operator = pytest.mark.parametrize(
    "operator",
    [operator for operator in abi.OPERATORS if not (ON_NPU and operator.name in PRIVATE)],
    ids=lambda each: each.name,
)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """With more, the last of PyTorch's duplicate indices need not win."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def dtypes_of(operator):
    """A device runs the same kernels, so one type shows that the operands get there and back."""
    dtypes = [torch.float32] if operator.name in ONLY_FLOAT else compare.dtypes_of(operator)
    if operator.name.startswith("Inplace") and operator.family:
        dtypes = [dtype for dtype in dtypes if dtype != torch.bool]  # A number would promote it.
    return dtypes[:1] if views.HAS_DEVICE else dtypes


def draw(operator, recipe):
    rng = random.Random(f"{compare.SEED} {operator.name} {recipe.dtype} python")
    for _ in range(100):
        drawn = case.Case(operator, recipe, rng)
        try:
            compare.sampler_of(operator)(drawn)
        except case.InvalidCall:
            continue
        for storage in drawn.storages:
            storage.actual[:] = storage.before
        return drawn
    raise AssertionError("no valid call was drawn")


def as_python(value):
    if isinstance(value, operands.Tensor):
        return value.bits(value.storage.actual).view(str(value.dtype).removeprefix("torch."))
    if isinstance(value, operands.Scalar):
        return value.value
    return [as_python(each) for each in value] if isinstance(value, (list, tuple)) else value


def split(operator, drawn):
    """The inputs and the outputs, as the function takes them."""
    inputs, outputs = [], []
    for position, parameter in enumerate(operator.parameters):
        is_operand = position == 0 and operator.name.startswith("Inplace")
        is_output = parameter.direction.value == "out" and not is_operand
        (outputs if is_output else inputs).append(as_python(drawn.arguments[parameter.name]))
    return inputs, outputs


def store(result, target, operator):
    """Puts an allocated result where the oracle looks for it."""
    if isinstance(target, list):
        for pair in zip(result, target, strict=True):
            store(*pair, operator)
    elif target is not None:
        assert result.dtype == target.dtype or operator.name in CAST
        if operator.sets_shape:
            target.flat[: result.size] = result.ravel()
        else:
            assert result.squeeze().shape == target.squeeze().shape
            target[...] = result.reshape(target.shape)


def test_there_is_a_function_for_each_operator():
    assert ops.__all__ == [snake_case(operator.name) for operator in abi.OPERATORS]


@every_operator
def test_with_allocated_outputs(operator):
    function = getattr(ops, snake_case(operator.name))
    for dtype in dtypes_of(operator):
        drawn = draw(operator, case.Recipe(dtype, 40, plain=True))
        inputs, outputs = split(operator, drawn)
        if not outputs:
            assert function(*inputs) is inputs[0]
        elif "out" not in function.__kwdefaults__:  # The inputs do not determine it.
            function(*inputs, out=outputs[0] if len(outputs) == 1 else tuple(outputs))
        elif operator.name in RESIZED:
            result = function(*inputs)
            views.assert_same(result, function(*inputs, out=np.empty_like(result)))
            function(*inputs, out=outputs[0])
        else:
            has_room = operator.name in UNUSED and not drawn.arguments.get("training")
            results = function(*inputs, out=(None, *outputs[1:]) if has_room else None)
            store([results] if len(outputs) == 1 else results, outputs, operator)
        compare._verify(drawn)


@every_operator
def test_with_given_outputs_of_any_layout(operator):
    dtype = random.Random(f"{compare.SEED} {operator.name}").choice(compare.dtypes_of(operator))
    drawn = draw(operator, case.Recipe(dtype))
    inputs, outputs = split(operator, drawn)
    options = {"out": outputs[0] if len(outputs) == 1 else tuple(outputs)} if outputs else {}
    getattr(ops, snake_case(operator.name))(*inputs, **options)
    compare._verify(drawn)
