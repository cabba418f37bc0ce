"""The rows of the table. Each module here is a group, with a `TITLE` and a list `WORKLOADS`."""

import importlib
import pkgutil

from ..calls import Workload


def groups() -> dict[str, list[Workload]]:
    """Every group by its title, in the order of the modules' names."""
    names = (f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__))
    return {module.TITLE: module.WORKLOADS for module in map(importlib.import_module, names)}
