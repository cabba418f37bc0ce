import pytest
import torch_npu  # noqa: F401


def pytest_configure(config):
    # The client warns of its own habits, such as an operator that it leaves to the CPU.
    config.addinivalue_line("filterwarnings", "ignore")


pytest.register_assert_rewrite(f"{__package__}.comparison")
