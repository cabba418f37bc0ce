#include "core/extents.h"

#include <algorithm>

namespace openaclnn {

bool Extents::operator==(const Extents& other) const { return std::ranges::equal(*this, other); }

void Extents::append(std::span<const int64_t> extents) {
  for (const int64_t extent : extents) push_back(extent);
}

void Extents::insert(size_t axis, int64_t extent) {
  for (size_t i = size_++; i > axis; --i) extents_[i] = extents_[i - 1];
  extents_[axis] = extent;
}

void Extents::erase(size_t axis) {
  for (--size_; axis < size_; ++axis) extents_[axis] = extents_[axis + 1];
}

Extents Extents::slice(size_t first, size_t end) const {
  return Extents(std::span(data() + first, data() + end));
}

int64_t Extents::count() const { return saturating_product(*this); }

}  // namespace openaclnn
