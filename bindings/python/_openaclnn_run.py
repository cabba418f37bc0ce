"""The command `openaclnn-run`, which hands over to the launcher in the package's tree.

It lies outside the package, whose import would load NumPy and the library for nothing.
"""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    launcher = Path(__file__).with_name("openaclnn") / "cann" / "bin" / "openaclnn-run"
    if not launcher.exists():
        sys.exit("openaclnn-run: this package was built without the library and its tree")
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execvp("bash", ["bash", str(launcher), *sys.argv[1:]])
