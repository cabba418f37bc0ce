// The Zero step: a copy from a source of zeros that never moves.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "core/measure.h"
#include "cpu/engine/few.h"
#include "cpu/engine/tiles.h"
#include "cpu/steps/steps.h"

namespace openaclnn::cpu {
namespace {

// Rows up to this long are copied from here, by the kernels for short rows.
alignas(kCacheLine) constexpr std::array<std::byte, 128> kZeros{};

// The same addresses as a view's, walked upwards, with its largest stride first and none of 0.
struct Footprint {
  explicit Footprint(const View& view) : offset(view.offset) {
    for (const Axis& axis : view.axes()) {
      if (axis.extent == 1 || axis.stride == 0) continue;
      if (axis.stride < 0) offset += (axis.extent - 1) * axis.stride;
      axis_array[rank++] = {axis.extent, std::abs(axis.stride)};
    }
    std::ranges::sort(axes(), std::greater(), &Axis::stride);
  }
  std::span<Axis> axes() { return {axis_array.data(), rank}; }

  int64_t offset;
  size_t rank = 0;
  std::array<Axis, kMaxRank> axis_array;
};

void clear_elements(const View& view) {
  Nest nest(view.first(), kZeros.data());
  for (const MergedAxes merged(view); const Axis& axis : merged.get())
    nest.add({axis.extent, axis.stride * view.size, 0});
  nest.simplify(view.size, 0);

  int64_t size = view.size;
  if (Loop& row = nest.loop_array[0]; row.dst_step == size) {
    const int64_t length = row.extent * size;
    row = {length, 1, length <= std::ssize(kZeros) ? 1 : 0};
    size = 1;
  }
  const Pass pass(std::min(nest.elements() * size, view.end_byte - view.lowest_byte));
  // Two threads must not write one address, even with the same value.
  view.may_coincide ? run_nest(nest, Transform::copy(size), pass, Share{})
                    : run_nest(nest, Transform::copy(size), pass);
}

// Setting up the engine would take as long as these do. False for any other view.
bool try_clear_small_run(const View& view) {
  if (!view.contiguous || view.size == 0) return false;
  const Pass pass(view.bytes());
  if (pass.stream || pass.is_parallel(view.bytes())) return false;
  std::memset(view.first(), 0, static_cast<size_t>(view.bytes()));
  return true;
}

// `axes` are innermost first, and `position` counts nibbles.
void clear_nibbles(std::byte* data, int64_t position, std::span<const Axis> axes) {
  const auto clear_one = [data](int64_t at) {
    data[at / 2] &= std::byte(at % 2 == 0 ? 0xF0 : 0x0F);
  };
  const Axis outer = axes.back();
  if (axes.size() > 1) {
    for (int64_t i = 0; i < outer.extent; ++i) {
      clear_nibbles(data, position + i * outer.stride, axes.first(axes.size() - 1));
    }
  } else if (outer.stride != 1) {
    for (int64_t i = 0; i < outer.extent; ++i) clear_one(position + i * outer.stride);
  } else {
    const int64_t end = position + outer.extent;
    clear_one(position);
    clear_one(end - 1);
    const Axis whole_bytes{end / 2 - (position + 1) / 2, 1};
    // Setting up the engine takes as long as clearing about this much.
    constexpr int64_t kWorthTheEngine = 4096;
    if (whole_bytes.extent >= kWorthTheEngine) {
      clear_elements(make_view(data, ACL_UINT8, {&whole_bytes, 1}, (position + 1) / 2));
    } else {
      std::fill_n(data + (position + 1) / 2, whole_bytes.extent, std::byte{0});
    }
  }
}

}  // namespace

void clear(const View& target) {
  if (target.empty() || try_clear_small_run(target)) return;
  if (target.size > 0 && !target.may_coincide) {
    if (!try_clear_few(target)) clear_elements(target);
    return;
  }
  Footprint footprint(target);
  const View view = make_view(target.data, target.dtype, footprint.axes(), footprint.offset);
  if (view.size > 0) {
    clear_elements(view);
  } else {
    clear_nibbles(view.data, view.offset, MergedAxes(view).get());
  }
}

}  // namespace openaclnn::cpu
