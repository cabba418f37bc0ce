// Reads a NumPy array from its fields, which are part of the ABI of both NumPy 1 and NumPy 2.
// The buffer protocol would take longer than the library needs for a small array.
#pragma once

#include <bit>

#include "arena.h"
#include "interpreter.h"

namespace walker {

struct Ndarray {
  static constexpr unsigned kWritable = 0x400;
  static constexpr unsigned kWarnsOnWrite = 1U << 31;  // As a result of `broadcast_arrays` does.

  PyObject head;
  char* data;
  int rank;
  const Py_ssize_t* shape;
  const Py_ssize_t* byte_strides;
  PyObject* base;
  PyObject* dtype;
  unsigned flags;

  bool is_writable() const { return (flags & (kWritable | kWarnsOnWrite)) == kWritable; }

  // Returns whether every stride is of whole elements, whose size is a power of two.
  bool read(Type type, Arena& arena, openaclnnArray& array) const {
    const auto axes = static_cast<size_t>(rank);
    int64_t* const strides = arena.keep(byte_strides, axes);
    for (size_t axis = 0; axis < axes; ++axis) {
      if ((strides[axis] & (type.size - 1)) != 0) return false;
      strides[axis] >>= std::countr_zero(static_cast<uint64_t>(type.size));
    }
    array = {nullptr, data, 0, arena.keep(shape, axes), strides, rank, type.code};
    return true;
  }
};

}  // namespace walker
