// A tensor descriptor as plain data, and its geometry.
#pragma once

#include <cstdint>
#include <vector>

#include "model/elements.h"

namespace model {

using Dims = std::vector<int64_t>;

// What the caller passes in the place of a descriptor.
enum class Handle { live, null, destroyed, wrong_kind, foreign };

struct Tensor {
  Handle handle = Handle::live;
  aclDataType dtype = ACL_FLOAT;
  aclFormat format = ACL_FORMAT_ND;
  Dims shape;
  Dims strides;
  Dims storage;
  int64_t offset = 0;
  uintptr_t data = 0;

  bool operator==(const Tensor&) const = default;
};

// From `begin` up to, but without, `end`.
struct Interval {
  Wide begin;
  Wide end;

  bool contains(const Interval& other) const { return begin <= other.begin && other.end <= end; }
  bool meets(const Interval& other) const { return begin < other.end && other.begin < end; }
};

// Exact within int64, and otherwise some value outside it with the right sign.
Wide product(const Dims& dims);

inline Wide count(const Tensor& tensor) { return product(tensor.shape); }

Dims without_ones(Dims shape);

// Strides that overflow wrap around.
Dims row_major(const Dims& shape);

Tensor row_major_tensor(aclDataType dtype, const Dims& shape);

// The rest is for tensors that are not empty and whose count fits int64.

// Elements from `data`.
Interval element_span(const Tensor& tensor);

// Addresses. The element span must fit int64.
Interval byte_span(const Tensor& tensor);

// For any two tensors whose bytes are known, empty ones too.
bool spans_meet(const Tensor& a, const Tensor& b);

// The conservative test that outputs must pass.
bool may_coincide(const Tensor& tensor);

Tensor without_broadcast_axes(const Tensor& tensor);

// For each element in row-major order, how many elements it lies from `data`.
Dims positions(const Tensor& tensor);

}  // namespace model
