"""A mistake raises an error that names its cause, and the program can go on."""

import pytest
import torch


@pytest.fixture(autouse=True)
def _later_calls_still_run():
    yield
    assert (torch.ones(3, device="npu") * 2).tolist() == [2, 2, 2]


def finished(result):
    """In strict mode a fault in the data shows only when the program waits."""
    torch.npu.synchronize()
    return result


def test_a_token_outside_the_vocabulary():
    table = torch.nn.Embedding(10, 4).to("npu")
    with pytest.raises(RuntimeError, match=r"aclnnEmbedding.* is 10"):
        finished(table(torch.tensor([3, 10]).to("npu")))


def test_a_class_outside_the_logits():
    logits, targets = torch.randn(2, 4).to("npu"), torch.tensor([1, 7]).to("npu")
    with pytest.raises(RuntimeError, match=r"aclnnNLLLoss.* is 7"):
        finished(torch.nn.functional.cross_entropy(logits, targets))


def test_a_missing_operator_is_named():
    with pytest.raises(RuntimeError, match="GridSampler"):
        finished(
            torch.nn.functional.grid_sample(
                torch.ones(1, 1, 2, 2, device="npu"), torch.zeros(1, 1, 1, 2, device="npu")
            )
        )


def test_too_much_memory():
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1 << 50, device="npu")
