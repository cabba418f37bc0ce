"""Models on torch-npu's device and on PyTorch's CPU, with the default settings of both."""

import importlib
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from clients.pytorch.resnet import resnet18_model
from torch import Tensor

from ..closeness import check_closeness
from ..timing import Contender
from ..workload import Group, Setup, Workload, in_turns

#: Puts a model on a device. What it returns does a step, and fetches a result from the device.
Model = Callable[[str], Callable[[], Tensor]]


def _language_model(name: str, dtype: torch.dtype, device: str) -> Any:
    transformers = importlib.import_module("transformers")  # That takes seconds.
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    return transformers.AutoModelForCausalLM.from_pretrained(name, dtype=dtype).to(device)


def _training(optimiser: torch.optim.Optimizer, loss_of: Callable[[], Any]) -> Callable[[], Tensor]:
    def step() -> Tensor:
        optimiser.zero_grad()
        loss = loss_of()
        loss.backward()
        optimiser.step()
        return torch.as_tensor(loss).detach().cpu()

    return step


def gpt_training(sequences: int, device: str) -> Callable[[], Tensor]:
    # It stays in evaluation mode: the devices' dropouts would differ.
    model = _language_model("distilbert/distilgpt2", torch.float32, device)
    text = torch.randint(50257, (sequences, 128)).to(device)
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-5)
    return _training(optimiser, lambda: model(text, labels=text).loss)


def _generation(dtype: torch.dtype, device: str) -> Callable[[], Tensor]:
    model = _language_model("HuggingFaceTB/SmolLM2-135M-Instruct", dtype, device)
    prompt = torch.arange(1000, 1032, device=device)[None]
    generate = partial(
        model.generate, prompt, do_sample=False, min_new_tokens=16, max_new_tokens=16
    )
    return lambda: (
        generate(return_dict_in_generate=True, output_logits=True).logits[0].to("cpu", dtype)
    )


def _resnet_inference(device: str) -> Callable[[], Tensor]:
    model, images = resnet18_model().to(device).eval(), torch.randn(8, 3, 224, 224).to(device)
    return torch.no_grad()(lambda: model(images).cpu())


def resnet_training(batch: int, device: str) -> Callable[[], Tensor]:
    model, images = resnet18_model().to(device), torch.randn(batch, 3, 224, 224).to(device)
    labels = torch.arange(batch, device=device)
    optimiser = torch.optim.SGD(model.parameters(), lr=1e-4, momentum=0.9)
    return _training(optimiser, lambda: F.cross_entropy(model(images), labels))


def add_npu_device() -> None:
    """Must precede the first backward pass, at which PyTorch counts its devices."""
    importlib.import_module("torch_npu")


def on_device(model: Model, device: str) -> Callable[[], Tensor]:
    if device == "npu":
        add_npu_device()
    torch.manual_seed(0)
    return model(device)


def _row(name: str, model: Model) -> Workload:
    def entrants(setup: Setup, _: ExitStack) -> list[Contender]:
        torch.set_num_threads(setup.library.threads)
        theirs, ours = on_device(model, "cpu"), on_device(model, "npu")
        for _step in range(2):  # The second loss depends on the first gradients.
            check_closeness([ours()], [theirs()])
        return [Contender("PyTorch", "", theirs), Contender("openaclnn", "", ours)]

    # A device's backward pass runs on a thread of its own.
    return Workload(name, in_turns(entrants, pinned=False))


GROUP = Group(
    "Through torch-npu",
    [
        _row("distilgpt2_training", partial(gpt_training, 2)),
        _row("smollm2_generation_f32", partial(_generation, torch.float32)),
        _row("smollm2_generation_bf16", partial(_generation, torch.bfloat16)),
        _row("resnet18_inference", _resnet_inference),
        _row("resnet18_training", partial(resnet_training, 8)),
    ],
)
