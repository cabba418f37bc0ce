"""examples/c/adamw.c takes the steps of torch.optim.AdamW."""

import os
import subprocess

import pytest
import torch

from .abi import LIBRARY, ROOT


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("adamw") / "adamw"
    options = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}"]
    libraries = [LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-lm"]
    source = ROOT / "examples/c/adamw.c"
    subprocess.run(
        [os.environ.get("CC", "cc"), *options, source, *libraries, "-o", path], check=True
    )
    return path


def parse(line):
    """`step 1: 0.5 0.25 | 2` holds two parameters."""
    members = line.partition(":")[2].split("|")
    return [torch.tensor([float(word) for word in member.split()]) for member in members]


# Strict mode defers the work and asks for workspaces, as a device does.
@pytest.mark.parametrize("strict", ["0", "1"])
def test_adamw_matches_pytorch(program, strict):
    environment = os.environ | {"OPENACLNN_STRICT": strict}
    output = subprocess.check_output([program], env=environment, text=True)
    parameters, *steps = map(parse, output.splitlines())
    assert len(parameters) > 1
    assert len(steps) == 10

    optimizer = torch.optim.AdamW(parameters, lr=0.1, betas=(0.9, 0.999), weight_decay=0.01)
    for printed in steps:
        for parameter in parameters:
            parameter.grad = parameter - 1
        optimizer.step()
        # The example prints six decimals.
        torch.testing.assert_close(printed, parameters, rtol=0, atol=1e-6)
