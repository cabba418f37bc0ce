"""Whole training runs, against PyTorch."""

import copy
import runpy
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

import openaclnn
from openaclnn import ops

EXAMPLE = Path(__file__).resolve().parents[3] / "examples/python/train.py"
RATE, BETAS, EPSILON, DECAY, LIMIT, MEMORY = 1e-2, (0.9, 0.99), 1e-6, 0.1, 0.5, 0.9


def test_the_example_learns_as_pytorch_does():
    example = runpy.run_path(str(EXAMPLE))
    points, labels = example["spirals"]()
    parameters = example["initial_parameters"]()
    theirs = [torch.tensor(x, requires_grad=True) for x in parameters]
    optimizer = torch.optim.AdamW(theirs, example["RATE"], weight_decay=example["DECAY"])
    expected = []
    for _ in range(20):
        hidden = torch.tanh(torch.from_numpy(points) @ theirs[0] + theirs[1])
        loss = nn.functional.cross_entropy(hidden @ theirs[2] + theirs[3], torch.from_numpy(labels))
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(theirs, example["LIMIT"])
        optimizer.step()
        expected.append(loss.item())

    np.testing.assert_allclose(example["train"](parameters, points, labels, 20), expected, 1e-4)
    for ours, tensor in zip(parameters, theirs, strict=True):
        np.testing.assert_allclose(ours, tensor.detach().numpy(), atol=1e-4)
    assert expected[-1] < 0.8 * expected[0]


class Block(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.main = nn.Sequential(
            *(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)),
            *(nn.ReLU(), nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)),
        )
        self.shortcut = nn.Identity() if stride == 1 else nn.Conv2d(inputs, outputs, 1, stride)

    def forward(self, x):
        return torch.relu(self.main(x) + self.shortcut(x))


def resnet20():
    widths = [16] * 4 + [32] * 3 + [64] * 3
    return nn.Sequential(
        *(nn.Conv2d(3, 16, 3, 1, 1, bias=False), nn.BatchNorm2d(16), nn.ReLU()),
        *(Block(a, b, b // a) for a, b in zip(widths, widths[1:], strict=False)),  # noqa: RUF007
        *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(64, 10)),
    ).to(memory_format=torch.channels_last)


def clip(grads):
    [total] = openaclnn.foreach_norm([openaclnn.stack(openaclnn.foreach_norm(grads))])
    openaclnn.foreach_mul(
        grads, ops.clamp_max(ops.div(LIMIT, ops.adds(total, 1e-6, 1)), 1), out=grads
    )
    return total


def step_by_lists(parameters, grads, means, squares, step):
    openaclnn.foreach_mul(parameters, 1 - RATE * DECAY, out=parameters)
    openaclnn.foreach_lerp(means, grads, 1 - BETAS[0], out=means)
    openaclnn.foreach_mul(squares, BETAS[1], out=squares)
    openaclnn.foreach_addcmul(squares, grads, grads, 1 - BETAS[1], out=squares)
    roots = openaclnn.foreach_sqrt(openaclnn.foreach_div(squares, 1 - BETAS[1] ** step))
    openaclnn.foreach_add(roots, EPSILON, out=roots)
    size = RATE / (1 - BETAS[0] ** step)
    openaclnn.foreach_addcdiv(parameters, means, roots, -size, out=parameters)


def step_fused(parameters, grads, means, squares, step):
    for x, grad, mean, square in zip(parameters, grads, means, squares, strict=True):
        options = RATE, *BETAS, DECAY, EPSILON, False, False
        ops.apply_adam_wv2(x, mean, square, None, grad, step - 1, *options)


@pytest.mark.parametrize("take_step", [step_by_lists, step_fused])
def test_adamw_with_clipping_and_a_moving_average(take_step):
    torch.manual_seed(0)
    theirs = resnet20()
    ours, our_average = copy.deepcopy(theirs), copy.deepcopy(theirs)
    average = AveragedModel(theirs, multi_avg_fn=get_ema_multi_avg_fn(MEMORY))
    average.update_parameters(theirs)
    optimizer = torch.optim.AdamW(theirs.parameters(), RATE, BETAS, EPSILON, DECAY)
    parameters, averaged = list(ours.parameters()), list(our_average.parameters())
    means, squares = ([torch.zeros_like(x) for x in parameters] for _ in range(2))

    for step in range(1, 5):
        optimizer.zero_grad()
        nn.functional.cross_entropy(theirs(torch.randn(4, 3, 8, 8)), torch.arange(4)).backward()
        # Both get the same gradients, since a network makes much of any rounding in its weights.
        grads = [x.grad.clone() for x in theirs.parameters()]
        norm = nn.utils.clip_grad_norm_(theirs.parameters(), LIMIT)
        optimizer.step()
        average.update_parameters(theirs)
        with torch.no_grad():
            torch.testing.assert_close(clip(grads), norm, rtol=1e-5, atol=0)
            take_step(parameters, grads, means, squares, step)
            openaclnn.foreach_lerp(averaged, parameters, 1 - MEMORY, out=averaged)
        assert norm > LIMIT

    torch.testing.assert_close(parameters, list(theirs.parameters()), rtol=1e-5, atol=1e-6)
    torch.testing.assert_close(averaged, list(average.module.parameters()), rtol=1e-5, atol=1e-6)
