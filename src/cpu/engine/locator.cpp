#include "cpu/engine/locator.h"

#include <algorithm>

#include "cpu/kernels/element.h"

namespace openaclnn::cpu {

Locator::Locator(const View& view)
    : merged_(view),
      first_(static_cast<uint64_t>(view.offset - view.lowest_byte / view.size)),
      narrow_(std::max(view.count, (view.end_byte - view.lowest_byte) / view.size) <= INT32_MAX) {
  if (!narrow_) return;
  const std::span axes = merged_.get();
  for (size_t k = 0; k + 1 < axes.size(); ++k) {
    narrow_axes_[k] = {static_cast<uint32_t>(axes[k].extent), static_cast<uint32_t>(axes[k].stride),
                       static_cast<uint32_t>(axes[k + 1].stride)};
  }
}

Indices Locator::locate(const Kernels& kernels, Indices positions, int64_t count,
                        std::byte* buffer) const {
  const std::span axes = merged_.get();
  const NarrowAxes narrow{{narrow_axes_.data(), axes.size() - 1},
                          static_cast<uint32_t>(axes[0].stride),
                          static_cast<uint32_t>(first_)};
  if (narrow_ && kernels.locate(positions, count, narrow, buffer)) return {buffer, 4};
  for (int64_t i = 0; i < count; ++i) {
    // The arithmetic is unsigned, and so wraps for negative strides.
    auto position = static_cast<uint64_t>(positions[i]);
    uint64_t distance = first_;
    for (const Axis& axis : axes.first(axes.size() - 1)) {
      distance +=
          position % static_cast<uint64_t>(axis.extent) * static_cast<uint64_t>(axis.stride);
      position /= static_cast<uint64_t>(axis.extent);
    }
    store(distance + position * static_cast<uint64_t>(axes.back().stride), buffer, i);
  }
  return {buffer, 8};
}

}  // namespace openaclnn::cpu
