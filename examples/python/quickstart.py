"""Operators on NumPy arrays, an error, and a tensor that stays on the device."""

import numpy as np

import openaclnn
from openaclnn import ops

print(f"openaclnn {openaclnn.__version__} on the {openaclnn.info().backend} back end")

# Views are used where they are, whatever their strides.
matrix = np.arange(6, dtype=np.float32).reshape(2, 3)
transposed = np.empty((3, 2), np.float32)
openaclnn.foreach_copy([matrix.T], [transposed])
assert transposed.tolist() == [[0, 3], [1, 4], [2, 5]]

# Without `out`, results are allocated.
[lowered] = openaclnn.foreach_sub([matrix], 0.5)
pairs = openaclnn.stack([matrix[0], lowered[0]], dim=-1)
assert pairs.tolist() == [[0, -0.5], [1, 0.5], [2, 1.5]]

openaclnn.zero_(matrix[:, ::2])
openaclnn.put_(matrix, [5, 5], [10, 20], accumulate=True)
assert matrix.tolist() == [[0, 1, 0], [0, 4, 30]]

# `ops` has every operator, with its inputs in the order of the C function.
values, indices = ops.topk(ops.softmax(matrix, -1), 1, -1, True, True)
assert indices.tolist() == [[1], [2]]

# A refused call writes nothing, and says why.
try:
    openaclnn.put_(matrix, [0, 6], 1)
except IndexError as error:
    print(f"refused: {error}")
assert matrix[0, 0] == 0

# A device tensor is uploaded once. Work on a stream may run after the call has returned.
weights = openaclnn.DeviceTensor(matrix)
with openaclnn.Stream() as stream:
    for _ in range(3):
        openaclnn.foreach_sub([weights], 1, out=[weights], stream=stream)
assert (weights.numpy() == matrix - 3).all()
print(weights.numpy())
