#include "cpu/dense/assign.h"

#include <array>
#include <cstring>

#include "core/overlap.h"
#include "core/subview.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/move.h"
#include "cpu/engine/scratch.h"

namespace openaclnn::cpu {
namespace {

void assign_apart(const View& from, const View& to) {
  if (from.count != to.count) return assign_apart(Subview(from).expand(Extents(to)), to);
  const Pass pass(traffic_of(from, to));
  move(from, to, Transform::cast(pass.kernels, from.dtype, from.dtype, to.dtype), pass);
}

}  // namespace

void assign(const View& from, const View& to) {
  if (to.empty()) return;
  const DefaultFloatMode mode;
  const Overlap overlap = overlap_of(from, to);
  if (overlap == Overlap::none) return assign_apart(from, to);
  if (overlap == Overlap::in_place && from.dtype == to.dtype) return;
  Scratch scratch(from);
  assign_apart(scratch.hold(from), to);
}

void fill(const View& to, const Scalar& value) {
  alignas(Bits128) std::array<std::byte, sizeof(Bits128)> given = value.bytes(), element{};
  const Subview one(element.data(), to.dtype, {});
  assign(Subview(given.data(), value.dtype(), {}), one);
  assign(one, to);
}

void fill_with_zeros(const View& to) {
  alignas(Bits128) std::array<std::byte, sizeof(Bits128)> zero{};
  assign(Subview(zero.data(), to.dtype, {}), to);
}

void cast_elements(const void* from, DType from_type, void* to, DType to_type, int64_t count) {
  if (count == 0) return;
  if (from_type == to_type) {
    std::memcpy(to, from, static_cast<size_t>(count * size_of(to_type)));
    return;
  }
  Transform::cast(current_kernels(), from_type, from_type, to_type)
      .apply(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), count, false);
}

}  // namespace openaclnn::cpu
