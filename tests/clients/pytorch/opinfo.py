"""Runs PyTorch's own samples of its operators (OpInfo) on "npu", and compares with the CPU.

As a program it prints a verdict for every entry. Usage: opinfo.py [DTYPE | gradients]
"""

import collections
import contextlib
import re
import sys
import warnings

import torch
from torch.testing._internal import common_methods_invocations as database
from torch.utils._pytree import tree_leaves, tree_map

# Results that are random or undefined, and entries that are not for a device.
_LEFT_OUT = re.compile(
    r"empty|rand|normal(\.|$)|dropout|bernoulli|multinomial|uniform|cauchy|geometric|^exponential"
    r"|rrelu|fractional|resize|jiterator|sparse|lowrank|torch\.|triton|as_strided|^to$"
    r"|multi_head_attention|scaled_dot"
)
_TOLERANCES = {torch.float32: 2e-4, torch.float16: 1e-2, torch.bfloat16: 5e-2}
_MOST_SAMPLES = 12

#: A data type, or float32 with its gradients.
RUNS = ("float32", "float16", "bfloat16", "int64", "bool", "gradients")
ENTRIES = {
    ".".join(filter(None, (entry.name, entry.variant_test_name))): entry
    for name, entries in vars(database).items()
    if re.fullmatch("op_db|foreach_.*_db", name)
    for entry in entries
}


def _differentiable(values):
    return [v for v in tree_leaves(values) if isinstance(v, torch.Tensor) and v.requires_grad]


def _call(entry, sample, device, gradients):
    def placed(value):
        if isinstance(value, torch.Tensor):
            return value.detach().to(device, copy=True).requires_grad_(value.requires_grad)
        return device if isinstance(value, str | torch.device) and str(value) == "cpu" else value

    first, args, kwargs = tree_map(placed, (sample.input, sample.args, sample.kwargs))
    result = (entry.op or entry.method_variant or entry.inplace_variant)(first, *args, **kwargs)
    if gradients:
        inputs, outputs = _differentiable((first, args, kwargs)), _differentiable(result)
        weights = [torch.linspace(0.5, 1.5, r.numel()).view(r.shape).to(r) for r in outputs]
        result = torch.autograd.grad(outputs, inputs, weights, allow_unused=True)
    result = first if result is None else result
    return tree_map(lambda r: r.cpu() if isinstance(r, torch.Tensor) else r, result)


def _samples(entry, dtype, gradients):
    torch.manual_seed(0)
    samples = []
    if entry.supports_dtype(dtype, "cpu") and (entry.supports_autograd or not gradients):
        with contextlib.suppress(Exception):
            samples = list(entry.sample_inputs("cpu", dtype, requires_grad=gradients))
    return samples[:: max(1, -(-len(samples) // _MOST_SAMPLES))]


def verdict(name, run):
    """One of "agrees", "differs", "raises" and "skipped", if the CPU runs no sample; and why."""
    entry, gradients = ENTRIES[name], run == "gradients"
    dtype = torch.float32 if gradients else getattr(torch, run)
    tolerance = _TOLERANCES.get(dtype, 1e-5)
    outcome = "skipped", ""
    for sample in _samples(entry, dtype, gradients):
        try:
            wanted = _call(entry, sample, "cpu", gradients)
        except Exception:
            continue
        try:
            got = _call(entry, sample, "npu", gradients)
        except Exception as error:
            outcome = "raises", " ".join(str(error).split())[:300]
            continue
        try:
            torch.testing.assert_close(got, wanted, rtol=tolerance, atol=tolerance, equal_nan=True)
        except (AssertionError, TypeError) as error:
            return "differs", " ".join(f"{error} {sample.summary()}".split())[:400]
        if outcome[0] == "skipped":
            outcome = "agrees", ""
    return outcome


def main(run="float32"):
    warnings.simplefilter("ignore")
    counts = collections.Counter()
    for name in ENTRIES:
        if not _LEFT_OUT.search(name):
            word, cause = verdict(name, run)
            counts[word] += 1
            print(name, word, cause, flush=True)
    print(f"{run}:", ", ".join(f"{count} {word}" for word, count in sorted(counts.items())))


if __name__ == "__main__":
    main(*sys.argv[1:])
