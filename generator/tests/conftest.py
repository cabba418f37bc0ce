import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def copy_inputs(to):
    for folder in ("include", "spec"):
        shutil.copytree(ROOT / folder, to / folder)
    return to


@pytest.fixture
def checkout(tmp_path):
    return copy_inputs(tmp_path)


@pytest.fixture(scope="module")
def shared_checkout(tmp_path_factory):
    return copy_inputs(tmp_path_factory.mktemp("checkout"))
