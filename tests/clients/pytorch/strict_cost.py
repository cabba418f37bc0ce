"""Prints the CPU time of some models in strict mode, over that in eager mode.

Usage, from tests/clients: openaclnn-run python -m pytorch.strict_cost
"""

import os
import subprocess
import sys
import time

ROUNDS = 5


def workloads():
    import torch
    import torch.nn.functional as F
    from transformers import AutoModelForCausalLM

    from .resnet import resnet18_model
    from .test_training import GPT

    def training(model, inputs, labels, steps):
        model, inputs, labels = model.npu(), inputs.npu(), labels.npu()
        optimiser = torch.optim.AdamW(model.parameters())

        def train():
            for _ in range(steps):
                optimiser.zero_grad()
                F.cross_entropy(model(inputs).flatten(0, -2), labels).backward()
                optimiser.step()

        return train

    torch.manual_seed(0)
    text, images = torch.randint(50, (4, 12)), torch.randn(4, 3, 64, 64)
    writer = AutoModelForCausalLM.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct").npu()
    prompt = text[:1].npu()
    return {
        "A tiny GPT": training(GPT(0.1), text, text.flatten(), 50),
        "ResNet-18": training(resnet18_model(), images, torch.arange(4), 1),
        "SmolLM2": lambda: writer.generate(prompt, min_new_tokens=8, max_new_tokens=8),
    }, torch.npu.synchronize


def print_seconds():
    runs, synchronize = workloads()
    for name, run in runs.items():
        seconds = []
        for _ in range(ROUNDS):
            start = time.process_time()
            run()
            synchronize()
            seconds.append(time.process_time() - start)
        print(f"{name}={min(seconds)}")


def seconds_with(strict):
    # The library reads its mode once, so each needs a process.
    output = subprocess.check_output(
        [sys.executable, "-m", __spec__.name, "measure"],
        env=os.environ | {"OPENACLNN_STRICT": strict, "OPENACLNN_THREADS": "1"},
        text=True,
    )
    return {name: float(value) for name, value in (line.split("=") for line in output.splitlines())}


if __name__ == "__main__":
    if sys.argv[1:] == ["measure"]:
        print_seconds()
    else:
        eager, strict = seconds_with("0"), seconds_with("1")
        for name, seconds in eager.items():
            print(f"{name}: {strict[name]:.3f} s / {seconds:.3f} s = {strict[name] / seconds:.2f}")
