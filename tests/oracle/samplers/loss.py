"""Samplers for spec/loss.toml."""

import math

import torch

from .. import layouts
from ..case import InvalidCall
from ..reference import complete
from ..values import Mix
from .floats import any_shape, fractions, largest, moderate, shape_of_rank


def _input(case, shape, draw=moderate):
    return case.input(case.dtype, shape, draw(case, shape).to(case.dtype))


def _probabilities(case, shape):
    """Some are 0 or 1."""
    values = fractions(case, shape)
    return (values * 1.2 - 0.1).clamp(0, 1) if case.chance(0.3) else values


def _weight(case, shape):
    if case.chance(0.4):
        return None
    return _input(case, layouts.broadcastable_to(case.rng, shape), fractions)


def _elementwise(case, predictions=moderate, targets=moderate, weights=(), **options):
    shape, reduction = any_shape(case), case.rng.randrange(3)
    # PyTorch's binary cross entropies, which are those with weights, do not broadcast.
    is_broadcast = not weights and case.chance(0.3) and 0 not in shape
    target_shape = layouts.broadcastable_to(case.rng, shape) if is_broadcast else shape
    arguments = {name: _weight(case, shape) for name in weights}
    arguments["self"] = _input(case, shape, predictions)
    arguments["target"] = _input(case, target_shape, targets)
    terms = math.prod(shape)
    if case.operator.name.endswith("Backward"):
        arguments["gradOutput"] = _input(case, () if reduction else shape)
        scale = (
            4 * terms / max(math.prod(target_shape), 1) / (max(terms, 1) if reduction == 1 else 1)
        )
    else:
        scale = 4 * (terms if reduction == 2 else 1)
    complete(case, ulps=16, scale=scale, reduction=reduction, **arguments, **options)


mse_loss = mse_loss_backward = l1_loss = l1_loss_backward = _elementwise


def smooth_l1_loss(case):
    _elementwise(case, beta=case.rng.choice((0, 0.5, 1, 2.5)))


def smooth_l1_loss_backward(case):
    _elementwise(case, beta=case.rng.choice((0.5, 1, 2.5)))


def binary_cross_entropy(case):
    _elementwise(case, _probabilities, _probabilities, ["weight"])


binary_cross_entropy_backward = binary_cross_entropy


def binary_cross_entropy_with_logits(case):
    _elementwise(case, moderate, _probabilities, ["weight", "posWeight"])


binary_cross_entropy_with_logits_backward = binary_cross_entropy_with_logits


def kl_div(case):
    is_log = case.rng.random() < 0.5
    _elementwise(case, moderate, moderate if is_log else _probabilities, logTarget=is_log)


kl_div_backward = kl_div_target_backward = kl_div


def _classified(case):
    rng = case.rng
    ranks = (4, 4) if "2d" in case.operator.name else (1, 2)
    shape = shape_of_rank(case, *ranks)
    axis = min(len(shape) - 1, 1)
    classes, target_shape = shape[axis], shape[:axis] + shape[axis + 1 :]
    if not classes or (0 in shape and len(shape) == 4):
        raise InvalidCall("PyTorch needs a class, and a pixel")
    ignored = rng.choice((-100, rng.randrange(classes)))
    labels = (fractions(case, target_shape) * classes).long()
    labels = torch.where(fractions(case, target_shape) < 0.1, ignored, labels)

    # PyTorch has no INT32 targets.
    def with_long_target(target, **arguments):
        return type(case).torch(case, target=target.long(), **arguments)

    case.torch = with_long_target
    label_type = torch.int32 if case.chance(0.3) else torch.int64
    return {
        "self": case.input(case.dtype, shape, Mix.TAME),
        "target": case.input(label_type, target_shape, labels.to(label_type)),
        "weight": None if case.chance(0.3) else _input(case, [classes], fractions),
        "reduction": rng.randrange(3),
        "ignoreIndex": ignored,
    }


def nll_loss(case):
    arguments = _classified(case)
    terms = math.prod(arguments["target"].shape)
    # Two sums in DOUBLE differ with their order.
    ulps = 8 + terms * (case.dtype == torch.float64)
    complete(case, ulps=ulps, scale=100, **arguments)


def nll_loss_backward(case):
    arguments = _classified(case)
    gradient = _input(case, () if arguments["reduction"] else arguments["target"].shape)
    total = _input(case, (), lambda *_: fractions(case, ()) + 1)
    complete(case, ulps=4, gradOutput=gradient, totalWeight=total, **arguments)


nll_loss2d, nll_loss2d_backward = nll_loss, nll_loss_backward


def softmax_cross_entropy_with_logits(case):
    shape = shape_of_rank(case, 2, 2)
    features = _input(case, shape)
    labels = _input(case, shape, lambda *_: moderate(case, shape).softmax(1))
    scale = 1 + largest(features.read())
    complete(case, ulps=16, scale=scale, features=features, labels=labels)
