"""Optimisers and their helpers, on given gradients."""

import torch
from torch import nn

from .comparison import like_the_cpu, weights_of


def parameters_with_gradients(device):
    torch.manual_seed(0)
    parameters = [
        nn.Parameter(torch.randn(shape).to(device)) for shape in ((8, 5), (8,), (3, 8), ())
    ]
    for p in parameters:
        p.grad = torch.randn(p.shape).to(device)
    return parameters


@like_the_cpu()
def test_optimisers(device):
    results = {}
    for kind, settings in (
        (torch.optim.SGD, {"momentum": 0.9, "weight_decay": 0.01, "nesterov": True}),
        (torch.optim.Adam, {"weight_decay": 0.01}),
        (torch.optim.AdamW, {}),
    ):
        parameters = parameters_with_gradients(device)
        optimiser = kind(parameters, lr=0.01, foreach=True, **settings)
        for _ in range(3):
            optimiser.step()
        optimiser.zero_grad(set_to_none=False)
        results.update({(kind.__name__, i): p.detach() for i, p in enumerate(parameters)})
    return results


@like_the_cpu()
def test_clipping(device):
    parameters = parameters_with_gradients(device)
    norm = nn.utils.clip_grad_norm_(parameters, 1.0)
    return {"norm": norm, **{i: p.grad for i, p in enumerate(parameters)}}


@like_the_cpu()
def test_loss_scaling(device):
    parameters = parameters_with_gradients(device)
    optimiser = torch.optim.SGD(parameters, lr=0.01, foreach=True)
    scaler = torch.amp.GradScaler(device, init_scale=1024, growth_interval=2)
    scales = []
    for factor in (1, float("inf"), 1, 1):
        optimiser.zero_grad()
        scaler.scale(sum((p * p).sum() for p in parameters) * factor).backward()
        scaler.step(optimiser)
        scaler.update()
        scales.append(scaler.get_scale())
    return {"scales": torch.tensor(scales), **{i: p.detach() for i, p in enumerate(parameters)}}


@like_the_cpu()
def test_moving_average(device):
    torch.manual_seed(0)
    model = nn.Linear(5, 3).to(device)
    average = torch.optim.swa_utils.AveragedModel(
        model, multi_avg_fn=torch.optim.swa_utils.get_ema_multi_avg_fn(0.9)
    )
    for _ in range(3):
        model.weight.data.copy_(torch.randn(3, 5))
        average.update_parameters(model)
    return weights_of(average)
