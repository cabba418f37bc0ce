"""What the tests of convolution, pooling and resizing share."""

import pytest
import torch

from . import abi


def assert_refused(name, arguments, words, status=161002):
    """`arguments` are in the order of the signature. No tensor may change."""
    tensors = [each for each in arguments.values() if isinstance(each, torch.Tensor)]
    before = [tensor.clone() for tensor in tensors]
    with pytest.raises(abi.Refused) as refusal:
        abi.call(name, *arguments.values())
    assert f"gave {status}" in str(refusal.value)
    assert words in str(refusal.value)
    assert all(map(torch.equal, tensors, before))


def sevens(*shape, dtype=torch.float32):
    """An output, in which a write would show."""
    return torch.full(shape, 7, dtype=dtype)


def whole_numbers(*shape, dtype=torch.float32):
    """Their sums and products are exact, in any order."""
    return torch.randint(-3, 4, shape, generator=torch.Generator().manual_seed(len(shape))).to(
        dtype
    )
