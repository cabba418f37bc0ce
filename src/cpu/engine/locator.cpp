#include "cpu/engine/locator.h"

#include "cpu/kernels/element.h"

namespace openaclnn::cpu {

Locator::Locator(const View& view)
    : merged_(view),
      first_(static_cast<uint64_t>(view.offset - view.lowest_byte / view.size)),
      small_(view.count <= UINT32_MAX) {}

// kAxes is the number of axes, or 0 for any. The arithmetic is unsigned, and so wraps for
// negative strides.
template <class Index, bool kSmall, size_t kAxes>
void Locator::locate_as(const std::byte* positions, int64_t count, std::byte* distances) const {
  __extension__ using Wide = unsigned __int128;
  struct Divisor {
    uint64_t extent, stride, reciprocal;
  };
  const size_t rank = kAxes != 0 ? kAxes : merged_.get().size();
  std::array<Divisor, kAxes != 0 ? kAxes : kMaxRank> axes{};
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

void Locator::locate(Indices positions, int64_t count, std::byte* distances) const {
  const auto run = [&]<class Index>(Index) {
    const size_t rank = merged_.get().size();
    if (rank == 1) return locate_as<Index, true, 1>(positions.first, count, distances);
    if (!small_) return locate_as<Index, false, 0>(positions.first, count, distances);
    if (rank == 2) return locate_as<Index, true, 2>(positions.first, count, distances);
    return locate_as<Index, true, 0>(positions.first, count, distances);
  };
  positions.size == 8 ? run(int64_t{}) : run(int32_t{});
}

}  // namespace openaclnn::cpu
