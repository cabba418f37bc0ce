"""SmolLM2 in llama-bench, on the CANN back end and on the CPU back end in turns."""

import json
import statistics
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from ..timing import Family, Seconds
from ..workload import Group, Setup, Workload

ROOT = Path(__file__).resolve().parents[3]
DEVICES: dict[str, Family] = {"none": "ggml-cpu", "CANN0": "openaclnn"}


@cache
def _built() -> Path:
    subprocess.run([ROOT / "scripts/llama-cpp", "--for-bench"], stdout=sys.stderr, check=True)
    return ROOT / "build/llama-cpp"


def _measure(dtype: str, prompt: int, generated: int, setup: Setup) -> Seconds:
    options = {
        "--model": _built() / f"{dtype}.gguf",
        "--n-prompt": prompt,
        "--n-gen": generated,
        "--threads": setup.library.threads,
        "--device": ",".join([*DEVICES] * setup.rounds),
        "--repetitions": 1,
        "--output": "json",
    }
    command = [_built() / "release/bin/llama-bench", *(word for o in options.items() for word in o)]
    tests = json.loads(subprocess.check_output([*map(str, command)]))
    return {
        (family, ""): statistics.median(t["avg_ns"] for t in tests if t["devices"] == device) / 1e9
        for device, family in DEVICES.items()
    }


GROUP = Group(
    "llama.cpp",
    [
        Workload(f"llama_{name}_{dtype.lower()}", partial(_measure, dtype, *tokens), ("ggml-cpu",))
        for name, tokens in {"prompt": (256, 0), "generation": (0, 32)}.items()
        for dtype in ("F16", "Q8_0")
    ],
)
