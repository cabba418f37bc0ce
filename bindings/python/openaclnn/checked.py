"""Every operator of the C API, with its arguments in their order, and with its rules.

Each function runs both phases, writes to the outputs that it is given, and raises an `AclError` if
either phase fails. Scalars are Python's or NumPy's numbers, and arrays of them are any iterables.
"""

from ._checked import *  # noqa: F403
from ._checked import __all__ as __all__
