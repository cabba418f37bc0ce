"""The everyday entries of OpInfo agree with the CPU, or fail for a known cause."""

import tomllib
from pathlib import Path

import pytest

from .opinfo import RUNS, verdict

_HERE = Path(__file__).parent
EVERYDAY = (_HERE / "everyday.txt").read_text().split()
EXCUSED = tomllib.loads((_HERE / "excused.toml").read_text())


@pytest.mark.parametrize("run", RUNS)
def test_everyday_entries(run):
    verdicts = {name: verdict(name, run) for name in EVERYDAY}
    failed = {name: why for name, why in verdicts.items() if why[0] in ("differs", "raises")}
    always, sometimes = (
        {name for name, runs in EXCUSED[when].items() if run in runs}
        for when in ("always", "sometimes")
    )
    excused = always | sometimes
    assert not [f"{name} {' '.join(why)}" for name, why in failed.items() if name not in excused]
    assert not always - failed.keys(), "these no longer need an excuse"
    assert sum(word == "agrees" for word, _ in verdicts.values()) > len(EVERYDAY) // 3


def test_the_manual_gives_the_cause_of_each_excuse():
    page = (_HERE.parents[2] / "docs/pytorch.md").read_text()
    for name in (*EXCUSED["always"], *EXCUSED["sometimes"]):
        assert f"`{name.removeprefix('nn.functional.')}`" in page
