#include "cpu/engine/locator.h"

#include <algorithm>

#include "cpu/kernels/element.h"

namespace openaclnn::cpu {

Locator::Locator(const View& view)
    : merged_(view),
      first_(static_cast<uint64_t>(view.offset - view.lowest_byte / view.size)),
      small_(view.count <= UINT32_MAX),
      narrow_(std::max(view.count, (view.end_byte - view.lowest_byte) / view.size) <= INT32_MAX) {
  if (!narrow_) return;
  const std::span axes = merged_.get();
  for (size_t k = 0; k + 1 < axes.size(); ++k) {
    narrow_axes_[k] = {static_cast<uint32_t>(axes[k].extent), static_cast<uint32_t>(axes[k].stride),
                       static_cast<uint32_t>(axes[k + 1].stride)};
  }
}

// The arithmetic is unsigned, and so wraps for negative strides.
template <class Index, bool kSmall>
void Locator::locate_as(const std::byte* positions, int64_t count, std::byte* distances) const {
  __extension__ using Wide = unsigned __int128;
  struct Divisor {
    uint64_t extent, stride, reciprocal;
  };
  const size_t rank = merged_.get().size();
  std::array<Divisor, kMaxRank> axes{};
  for (size_t k = 0; k < rank; ++k) {
    const auto extent = static_cast<uint64_t>(merged_.get()[k].extent);
    // Multiplying by this divides any 32-bit number exactly.
    axes[k] = {extent, static_cast<uint64_t>(merged_.get()[k].stride), UINT64_MAX / extent + 1};
  }
  const uint64_t first = first_;
  for (int64_t i = 0; i < count; ++i) {
    auto position = static_cast<uint64_t>(load<Index>(positions, i));
    uint64_t distance = first;
    for (size_t k = 0; k + 1 < rank; ++k) {
      const Divisor& axis = axes[k];
      const auto quotient = kSmall ? static_cast<uint64_t>(Wide{position} * axis.reciprocal >> 64)
                                   : position / axis.extent;
      distance += (position - quotient * axis.extent) * axis.stride;
      position = quotient;
    }
    store(distance + position * axes[rank - 1].stride, distances, i);
  }
}

Indices Locator::locate(const Kernels& kernels, Indices positions, int64_t count,
                        std::byte* buffer) const {
  const size_t outermost = merged_.get().size() - 1;
  if (narrow_ && kernels.locate(positions, count,
                                {{narrow_axes_.data(), outermost},
                                 static_cast<uint32_t>(merged_.get()[0].stride),
                                 static_cast<uint32_t>(first_)},
                                buffer)) {
    return {buffer, 4};
  }
  const auto run = [&]<class Index>(Index) {
    small_ ? locate_as<Index, true>(positions.first, count, buffer)
           : locate_as<Index, false>(positions.first, count, buffer);
  };
  positions.size == 8 ? run(int64_t{}) : run(int32_t{});
  return {buffer, 8};
}

}  // namespace openaclnn::cpu
