"""Compares the values of every operator in spec/ with PyTorch's on the CPU.

A member of a family needs nothing here. Any other operator needs a function in samplers/.
`OPENACLNN_LIBRARY` names the library, and `ORACLE_SEED` chooses other calls.
"""

import os

# On x86 only PyTorch's plain kernels do not fuse multiply and add, and so match us bit for bit.
os.environ["ATEN_CPU_CAPABILITY"] = "default"
# With more threads, the last of duplicate indices need not win.
os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
# The operands lie in host memory.
os.environ["OPENACLNN_BACKEND"] = "cpu"
os.environ["OPENACLNN_STRICT"] = "0"
