#include "core/subview.h"

#include <algorithm>

#include "core/measure.h"

namespace openaclnn {
namespace {

// The strides of an empty view, and of an axis of one element, may be any numbers.
int64_t wrapping(int64_t start, int64_t steps, int64_t stride) {
  return static_cast<int64_t>(static_cast<uint64_t>(start) +
                              static_cast<uint64_t>(steps) * static_cast<uint64_t>(stride));
}

}  // namespace

Subview::Subview(const View& view) : View(view) {
  std::ranges::copy(view.axes(), axes_.begin());
  axis_array = axes_.data();
}

Subview& Subview::operator=(const Subview& other) {
  if (this == &other) return *this;
  View::operator=(other);
  std::ranges::copy(other.axes(), axes_.begin());
  axis_array = axes_.data();
  return *this;
}

Subview::Subview(std::byte* start, DType type, const Extents& shape) : View{} {
  data = start;
  dtype = type;
  rank = static_cast<uint8_t>(shape.size());
  axis_array = axes_.data();
  lay_out({axes_.data(), rank}, shape, nullptr);
  measured();
}

Subview Subview::narrow(size_t axis, int64_t start, int64_t length, int64_t step) const {
  Subview part = *this;
  part.offset = wrapping(offset, start, axes_[axis].stride);
  part.axes_[axis] = {length, wrapping(0, step, axes_[axis].stride)};
  return part.measured();
}

Subview Subview::select(size_t axis, int64_t index) const {
  Subview part = *this;
  part.offset = wrapping(offset, index, part.remove(axis).stride);
  return part.measured();
}

Subview Subview::flip(size_t axis) const {
  return narrow(axis, axes_[axis].extent - 1, axes_[axis].extent, -1);
}

Subview Subview::unsqueeze(size_t axis) const {
  Subview result = *this;
  result.insert(axis, {1, 0});
  return result;
}

Subview Subview::unflatten(size_t axis, int64_t outer, int64_t inner) const {
  Subview result = *this;
  result.axes_[axis].extent = inner;
  result.insert(axis, {outer, wrapping(0, inner, axes_[axis].stride)});
  return result.measured();
}

Subview Subview::transpose(size_t a, size_t b) const {
  Subview result = *this;
  std::swap(result.axes_[a], result.axes_[b]);
  return result.measured();
}

Subview Subview::movedim(size_t from, size_t to) const {
  Subview result = *this;
  result.insert(to, result.remove(from));
  return result.measured();
}

Subview Subview::expand(const Extents& shape) const {
  Subview result = *this;
  while (result.rank < shape.size()) result.insert(0, {1, 0});
  for (size_t i = 0; i < shape.size(); ++i) {
    if (result.axes_[i].extent != shape[i]) result.axes_[i] = {shape[i], 0};
  }
  return result.measured();
}

Subview Subview::reshape(const Extents& shape) const {
  Subview result(data, dtype, shape);
  result.origin = origin;
  result.offset = offset;
  const Axis* own = axes_.data();
  for (size_t i = 0; i < shape.size() && !contiguous; ++i) {
    if (shape[i] == 1) continue;
    while (own->extent == 1) ++own;
    result.axes_[i] = *own++;
  }
  return result.measured();
}

Subview Subview::as_strided(std::span<const Axis> new_axes, int64_t skipped) const {
  Subview result = *this;
  std::ranges::copy(new_axes, result.axes_.begin());
  result.rank = static_cast<uint8_t>(new_axes.size());
  result.offset = wrapping(offset, skipped, 1);
  return result.measured();
}

void Subview::insert(size_t position, Axis axis) {
  for (size_t i = rank++; i > position; --i) axes_[i] = axes_[i - 1];
  axes_[position] = axis;
}

Axis Subview::remove(size_t position) {
  const Axis removed = axes_[position];
  for (--rank; position < rank; ++position) axes_[position] = axes_[position + 1];
  return removed;
}

Subview& Subview::measured() {
  Reach reach;
  measure(*this, reach);
  if (empty()) offset = 0;  // So that first() cannot overflow.
  return *this;
}

}  // namespace openaclnn
