"""openaclnnInferOutputs describes PyTorch's results, and phase one accepts what it describes."""

import contextlib
import math
import random
import re
import warnings
from unittest.mock import ANY

import pytest
import torch

from generator.model import Direction, Kind

from . import abi, runner
from .abi import OPERATORS, Refused
from .case import Case, InvalidCall, Recipe, evaluate
from .compare import SEED, dtypes_of, sampler_of
from .dtypes import FLOATS, REALS
from .operands import Tensor
from .reference import value_of
from .runner import Form, members

F16, F32, I32, I64 = torch.float16, torch.float32, torch.int32, torch.int64
BY_NAME = {operator.name: operator for operator in OPERATORS}

#: Their samplers choose what PyTorch leaves to the caller, so `test_forms` has them.
CHOSEN = {"Arange", "Linspace", "Eye", "Randperm", "DropoutGenMask", "DropoutGenMaskV2"}
CHOSEN |= {"NormalTensorFloat", "NormalTensorTensor", "NormalFloatTensor"}
#: In place of expressions whose values take a detour through other shapes or types.
EXPRESSIONS = {
    "Histc": "torch.histc(self.double(), bins, min, max).to(self.dtype)",
    # Asked for none of a single number, PyTorch gives one that it has not written.
    "Topk": "(top := (self if k else torch.atleast_1d(self)).double().topk(k, dim))[0]"
    ".to(self.dtype), top[1]",
    "WeightQuantBatchMatmulV2": "x @ weight.to(x.dtype)",
}
#: PyTorch has a rule for their mixed types only by accident.
UNMIXED = {"SoftmaxBackward", "LogSoftmaxBackward", "RmsNormGrad", "ConvolutionBackward"}
#: Outputs that PyTorch lacks, or has in another layout. `test_forms` has these too.
PRIVATE = {("MaxPool2dWithMask", "mask"), ("LogSigmoidForward", "buffer")}


def outputs_of(operator):
    return [each for each in operator.parameters if each.direction is Direction.OUT]


def for_each(operators):
    return pytest.mark.parametrize("operator", list(operators), ids=lambda each: each.name)


every_inferred_operator = for_each(o for o in OPERATORS if any(p.inferred for p in o.parameters))


class NaturalCase(Case):
    """Its outputs have the types and shapes of the results."""

    def output_dtype(self, result):
        return result

    def output_shape(self, shape):
        return tuple(shape)


def cases_of(operator, count):
    rng = random.Random(f"{SEED} {operator.name} inference")
    for i, dtype in enumerate(rng.choices(dtypes_of(operator), k=count)):
        for _ in range(100):
            case = NaturalCase(operator, Recipe(dtype, plain=i % 4 == 3), rng)
            with contextlib.suppress(InvalidCall):
                sampler_of(operator)(case)
                for storage in case.storages:  # An expected result may lie over an input.
                    storage.actual[:] = storage.expected[:] = storage.before
                yield case
                break


def inputs_of(case):
    outputs = {each.name for each in outputs_of(case.operator)}
    return {name: value for name, value in case.arguments.items() if name not in outputs}


def form_of(tensor):
    return None if tensor is None else Form(tensor.dtype, tuple(tensor.shape))


def expected_forms(case):
    """Samplers may compute in DOUBLE, so PyTorch is asked again with the real types.

    The sampler's outputs stand for lists, and for calls that PyTorch takes only once amended.
    """
    operator, outputs = case.operator, outputs_of(case.operator)
    sampled = {p.name: [*map(form_of, members(case.arguments[p.name]))] or [None] for p in outputs}
    if operator.family or outputs[0].kind is Kind.TENSOR_LIST:
        return sampled
    inputs = {name: value_of(value, widens=False) for name, value in inputs_of(case).items()}
    is_mixed = (
        len({each.dtype for each in inputs.values() if torch.is_tensor(each)} & {*FLOATS}) > 1
    )
    results = []
    refusals = (InvalidCall, IndexError, NameError, TypeError, ValueError)
    if not (is_mixed and operator.name in UNMIXED):
        with contextlib.suppress(*refusals), warnings.catch_warnings(action="ignore"):
            results = members(evaluate(EXPRESSIONS.get(operator.name, operator.torch), inputs))
    if len(results) == len(outputs):
        return {p.name: [form_of(result)] for p, result in zip(outputs, results, strict=True)}
    if is_mixed:  # PyTorch refuses this mix, so there is no type to compare.
        return {name: [form and form._replace(dtype=ANY)] for name, (form,) in sampled.items()}
    return sampled


def is_unused(name, inputs):
    flags = {"inverseOut": "returnInverse", "countsOut": "returnCounts"}
    flags |= {"saveMean": "training", "saveInvstd": "training"}
    return not inputs.get(flags.get(name), True)


def with_outputs(operator, inputs, forms, make):
    arguments = dict(inputs)
    for parameter in outputs_of(operator):
        made = [form and make(form) for form in forms[parameter.name]]
        arguments[parameter.name] = made if parameter.kind is Kind.TENSOR_LIST else made[0]
    return arguments


def allocate(form):
    return torch.empty(form.shape, dtype=form.dtype)


@every_inferred_operator
def test_forms_are_those_of_pytorch_and_can_be_run(operator):
    compared = 0
    for case in cases_of(operator, 4 if operator.family else 16):
        inputs, expected = inputs_of(case), expected_forms(case)
        forms = runner.infer(operator, inputs)
        for i, (name, inferred) in enumerate(forms.items()):
            if operator.name in CHOSEN or (operator.name, name) in PRIVATE:
                continue
            if "outputMask" in inputs and not inputs["outputMask"][i]:
                assert inferred == [None]
            elif is_unused(name, inputs):
                assert inferred[0].shape == (0,)
            elif operator.sets_shape and name != "inverseOut":
                (room,), (result,) = inferred, expected[name]
                assert room.dtype == result.dtype
                assert all(a >= b for a, b in zip(room.shape, result.shape, strict=True))
            elif expected[name] != [None]:  # The sampler may leave out an optional one.
                assert inferred == expected[name], f"{name} of {inputs}"
        runner.run(operator, with_outputs(operator, inputs, forms, allocate))
        compared += 1
    assert compared


EXTREMES = (-(2**63), -(2**31), -7, -2, -1, 0, 1, 2, 3, 17, 2**31 - 1, 2**40, 2**62, 2**63 - 1)


def damaged(rng, parameter, value):
    if isinstance(value, list | tuple) and not isinstance(value, Form):
        if not value or rng.random() < 0.3:
            return rng.choice((value[1:], [*value, *value[:1]], [*value] * 20))
        i = rng.randrange(len(value))
        return [*value[:i], damaged(rng, parameter, value[i]), *value[i + 1 :]]
    if isinstance(value, Tensor | Form):
        shape = list(value.shape)
        other = rng.choice((0, 1, 2, 5, 2**20, 2**31))
        shapes = (shape[1:], [*shape, other], [other, *shape[1:]], [*shape[:-1], other], [])
        if rng.random() < 0.25:
            return Form(rng.choice((*REALS, torch.complex64)), tuple(shape))
        return Form(value.dtype, tuple(rng.choice((*shapes, ([1] * 25 + shape)[-25:]))))
    if isinstance(value, torch.dtype):
        return rng.choice(REALS)
    if value is None or isinstance(value, str):
        return value and value[::-1]
    if isinstance(value, bool):
        return not value
    if parameter.kind in (Kind.REAL, Kind.SCALAR, Kind.SCALAR_LIST) and rng.random() < 0.5:
        return rng.choice((math.nan, math.inf, -1e30, 1e-30, -0.5))
    bits = {"int8_t": 8, "int32_t": 32}.get(parameter.c_type, 64)
    return rng.choice([n for n in EXTREMES if -(2 ** (bits - 1)) <= n < 2 ** (bits - 1)])


def status_of(call, *arguments):
    try:
        call(*arguments)
    except Refused as refusal:
        return int(re.search(r"gave (\d+)", str(refusal))[1]), str(refusal)
    return 0, ""


@every_inferred_operator
def test_damaged_inputs_are_judged_as_with_outputs(operator):
    """With every output given, inference applies the rules of phase one and runs nothing."""
    rng = random.Random(f"{SEED} {operator.name} damage")
    candidates = [each for each in operator.parameters if each.direction is not Direction.OUT]
    for case in cases_of(operator, 1 if operator.family else 4):
        sound = runner.infer(operator, inputs_of(case))
        if operator.name == "Arange" and sound["out"][0].shape == (0,):
            continue  # An empty `out` suits any bounds.
        for _ in range(20):
            inputs = inputs_of(case)
            for parameter in rng.choices(candidates, k=rng.randint(1, 2)):
                inputs[parameter.name] = damaged(rng, parameter, inputs[parameter.name])
            status, message = status_of(runner.infer, operator, inputs)
            forms = sound if status else runner.infer(operator, inputs)
            arguments = with_outputs(operator, inputs, forms, lambda form: form)
            given, why = status_of(runner.infer, operator, arguments)
            if not status:
                assert not given, f"{why}, for {arguments}"
            elif " would have shape " not in message:
                # The old outputs may be found wrong before the inputs are.
                blames_output = any(re.search(rf"\b{name}\b", why) for name in forms)
                assert given == status or blames_output, f"{message}, but {why}, for {inputs}"


def positional(name, *inputs):
    names = (p.name for p in BY_NAME[name].parameters if p.direction is not Direction.OUT)
    return BY_NAME[name], dict(zip(names, inputs, strict=True))


def floats(*shape):
    return Form(F32, shape)


@pytest.mark.parametrize(
    ("call", "results"),
    [
        *(
            (("Arange", *bounds), [torch.arange(*bounds)])
            for bounds in [(0, 7, 2), (7, 0, -3), (3, 3, 1), (0, 1, 0.1), (1.0, 2, 1), (5, 1, -0.7)]
        ),
        (("Arange", 2**60, 2**60 + 3, 1), [torch.arange(2**60, 2**60 + 3)]),
        (("Linspace", 0, 1, 5), [torch.linspace(0, 1, 5)]),
        (("Eye", 1, 3), [torch.eye(1, 3)]),
        (("Randperm", 4, 0, 0), [torch.randperm(4)]),
        (("NormalTensorFloat", Form(F16, (2, 1)), 1, 0, 0), [Form(F16, (2, 1))]),
        (("NormalFloatTensor", 0, Form(F16, (3,)), 0, 0), [Form(F16, (3,))]),
        (("NormalTensorTensor", floats(2, 1), floats(3), 0, 0), [floats(2, 3)]),
        (("DropoutGenMask", [3, 11], 0.5, 0, 0), [Form(torch.uint8, (5,))]),
        (("DropoutGenMaskV2", [16], 0.5, 0, 0, F32), [Form(torch.uint8, (2,))]),
        (("LogSigmoidForward", floats(3)), [floats(3), floats(0)]),
        (
            ("MaxPool2dWithMask", floats(1, 2, 4, 4), [2], [2], [0], [1], False),
            [floats(1, 2, 2, 2), Form(torch.int8, (1, 2, 4, 64))],
        ),
        (
            ("RmsNormGrad", *[Form(F16, (2, 3))] * 2, floats(2, 1), floats(3)),
            [Form(F16, (2, 3)), floats(3)],
        ),
        (("SoftmaxBackward", floats(3), Form(F16, (3,)), 0), [Form(F16, (3,))]),
        # The empty member skips its axis, although it has an address and could be an index.
        (
            ("Index", Form(I64, (2, 3)), [torch.ones(1, dtype=I64)[:0], Form(I64, (4,))]),
            [Form(I64, (2, 4))],
        ),
        (("IndexSelect", floats(2, 3), 1, Form(I32, ())), [floats(2, 1)]),
        (("Topk", floats(), 1, 0, True, True), torch.topk(torch.tensor(1.0), 1)),
        (("MseLossBackward", floats(), floats(3), floats(2, 3), 1), [floats(3)]),
        (("Nonzero", floats(2, 3)), [Form(I64, (6, 2))]),
        (("NonzeroV2", floats(2, 3)), [Form(I64, (2, 6))]),
        (("MaskedSelect", floats(3), Form(torch.bool, (2, 1))), [floats(6)]),
        (
            ("Unique2", floats(2, 3), True, False, True),
            [floats(6), Form(I64, (0,)), Form(I64, (6,))],
        ),
        (("ForeachNorm", [floats(2), Form(F16, (3,))], 2), [floats(), Form(F16, ())]),
    ],
    ids=lambda each: each[0] if isinstance(each[0], str) else "",
)
def test_forms(call, results):
    inferred = runner.infer(*positional(*call)).values()
    assert [form for each in inferred for form in each] == [*map(form_of, results)]


@pytest.mark.parametrize(
    "call",
    [
        ("Arange", 0, 1e300, 1e-300),
        ("Arange", -(2**63), 2**63 - 1, 1),
        ("Eye", 2**32, 2**32),
        ("Repeat", floats(4, 4), [2**31, 2**31]),
        ("ConstantPadNd", floats(4, 4), [0, 2**62], 0),
        ("UpsampleNearest2d", floats(2**10, 2**10, 1, 1), [2**30, 2**30]),
        ("DropoutGenMask", [2**62, 2**62], 0.5, 0, 0),
        ("Mul", floats(2**32, 1), floats(2**32)),
    ],
    ids=lambda each: each[0],
)
def test_a_huge_result_is_refused(call):
    with pytest.raises(Refused, match=r"gave 161002.* would have shape"):
        runner.infer(*positional(*call))


@for_each(o for o in OPERATORS if not all(p.inferred for p in outputs_of(o)))
def test_an_output_that_is_not_inferred_must_be_given(operator):
    (output,) = outputs_of(operator)
    for case in cases_of(operator, 4):
        with pytest.raises(Refused, match=f"gave 161002.*{output.name} must be given"):
            runner.infer(operator, inputs_of(case))
        assert runner.infer(operator, case.arguments) == {}


def test_what_is_also_read_must_be_given():
    with pytest.raises(Refused, match=r"gave 161001.*selfRef must be given"):
        runner.infer(BY_NAME["InplaceOne"], {})


def test_the_rules_for_every_operator_apply():
    expanded = torch.zeros(1).expand(2**33)
    for call in (
        lambda: abi.call("Max", expanded, torch.zeros(())),
        lambda: runner.infer(*positional("Max", expanded)),
    ):
        with pytest.raises(Refused, match=r"gave 161002.*self"):
            call()
