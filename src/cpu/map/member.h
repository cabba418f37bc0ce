// One output of a `map`, with its inputs.
#pragma once

#include <array>

#include "core/view.h"
#include "cpu/engine/pass.h"
#include "cpu/maths/maths.h"

namespace openaclnn::cpu {

// What all the members of a call share. Operand 0 is the output, and the inputs follow.
struct Mapping {
  MapKernel kernel;
  DType stored;  // What the kernel reads and writes.
  int64_t size;  // Of that.
  DType result;  // Casts to and from `stored` go by way of this.
  size_t arity;

  // The result of a predicate and a mask are exceptions to those types.
  bool is_bool(size_t k) const { return (kernel.bool_operands >> k & 1) != 0; }
  DType stored_at(size_t k) const { return is_bool(k) ? ACL_BOOL : stored; }
  int64_t size_at(size_t k) const { return is_bool(k) ? 1 : size; }
  DType result_at(size_t k) const { return is_bool(k) ? ACL_BOOL : result; }

  // Even an operand of the kernel's type does, if it has to wrap to a narrower result.
  bool needs_cast(size_t k, DType operand) const {
    return is_bool(k) ? operand != ACL_BOOL : operand != stored || result != stored;
  }
};

// No input overlaps the output, unless in place, and the output is not empty.
struct Member {
  const View* out;
  std::array<const View*, kMaxMapInputs> tensors;  // nullptr for a scalar.
  MapRow row;  // It has the addresses of the scalars.
};

// Applies the kernel to adjacent elements, of any count and at any address. `tensors` tells which
// inputs move along the row.
void map_row(const Mapping& mapping, const Member& member, MapRow& row);

// A share of a member of any layout and types, a tile at a time.
void map_tiles(const Mapping& mapping, const Member& member, const Pass& pass, Share share);

}  // namespace openaclnn::cpu
