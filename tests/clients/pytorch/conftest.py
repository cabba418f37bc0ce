import os
from pathlib import Path

import pytest
import torch_npu

# The client looks for this file beside torch, and here the two are in different environments.
os.environ["TORCH_ACL_INIT_CONFIG_PATH"] = str(
    Path(torch_npu.__file__).with_name("acl_default.json")
)


def pytest_configure(config):
    # The client warns of its own habits, such as an operator that it leaves to the CPU.
    config.addinivalue_line("filterwarnings", "ignore")


pytest.register_assert_rewrite(f"{__package__}.comparison")
