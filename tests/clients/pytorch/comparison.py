"""Turns a function of a device's name, which returns a dict of tensors, into a test.

All data and weights are drawn on the CPU from a fixed seed. A device has a generator of its own, so
a function that uses it returns properties of the draws.
"""

import torch


def like_the_cpu(tolerance=1e-4):
    """A float may differ by `tolerance` times its tensor's largest magnitude, or times 1."""

    def make_test(function):
        def test():
            results = function("npu")
            for key, wanted in function("cpu").items():
                largest = wanted.abs().max().item() if wanted.is_floating_point() else 0
                slack = tolerance * max(1, largest) if wanted.is_floating_point() else 0
                torch.testing.assert_close(
                    results[key].cpu(), wanted, rtol=0, atol=slack, msg=lambda m, k=key: f"{k}: {m}"
                )

        return test

    return make_test


def weights_of(model, prefix=""):
    return {prefix + name: value.detach().clone() for name, value in model.state_dict().items()}


def gradients_of(model):
    return {
        "grad " + name: p.grad.clone() for name, p in model.named_parameters() if p.grad is not None
    }
