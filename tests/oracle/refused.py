"""Checks a call that should be refused."""

import pytest
import torch

from . import abi

NULL, INVALID = 161001, 161002


def assert_refused(words, name, *arguments, status=INVALID):
    """It gives this status, with these words in its message, and changes no tensor."""
    tensors = [each for each in arguments if isinstance(each, torch.Tensor)]
    before = [bytes(each.untyped_storage()) for each in tensors]
    with pytest.raises(abi.Refused, match=f"gave {status}") as refusal:
        abi.call(name, *arguments)
    assert words in str(refusal.value)
    assert [bytes(each.untyped_storage()) for each in tensors] == before


def cases(table):
    """Runs a test for each row of an operator's name, its arguments, and words of the message."""
    ids = [f"{name}: {words}" for name, _, words in table]
    return pytest.mark.parametrize(("name", "arguments", "words"), table, ids=ids)


def sevens(*shape, dtype=torch.float32):
    """An output in which a write shows."""
    return torch.full(shape, 7).to(dtype)
