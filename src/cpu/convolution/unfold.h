// The unfolded form of some planes is a matrix. It has a row for each tap of each channel, and a
// column for each position of the window. Nothing here allocates or throws.
#pragma once

#include <cstddef>

#include "cpu/spatial/window.h"

namespace openaclnn::cpu::spatial {

// Adjacent positions at which one tap meets no padding. Their sources are a stride apart.
struct Run {
  int64_t position;
  int64_t source;
  int64_t count;
};

// Calls `visit` with each Run among `positions`, in order.
template <class Visit>
void for_each_run(const Window& window, int64_t tap, Range positions, Visit visit) {
  const auto& [depth, height, width] = window.slides;
  const int64_t width_tap = tap % width.kernel;
  const int64_t height_tap = tap / width.kernel % height.kernel;
  const int64_t depth_tap = tap / width.kernel / height.kernel;
  const Range inside = width.positions_inside(width_tap);
  const int64_t first_row = positions.first / width.output;
  int64_t layer = first_row / height.output;
  int64_t line = first_row % height.output;
  for (int64_t start = first_row * width.output; start < positions.end; start += width.output) {
    const int64_t z = depth.source(layer, depth_tap);
    const int64_t y = height.source(line, height_tap);
    const int64_t first = std::max(inside.first, positions.first - start);
    const int64_t end = std::min(inside.end, positions.end - start);
    if (first < end && depth.is_inside(z) && height.is_inside(y)) {
      const int64_t source = (z * height.input + y) * width.input + width.source(first, width_tap);
      visit(Run{start + first, source, end - first});
    }
    if (++line == height.output) {
      line = 0;
      ++layer;
    }
  }
}

// A row-major part of the matrix. It has these positions of several samples side by side.
struct Block {
  Range rows;
  Range positions;
  int64_t samples = 1;
  int64_t sample_pitch = 0;  // In elements of the planes.

  int64_t columns() const { return samples * positions.size(); }
};

// `planes` is the plane that row 0 belongs to, in the block's first sample. Elements have 1, 2, 4,
// 8 or 16 bytes.
void unfold(const Window& window, const Block& block, int64_t size, const std::byte* planes,
            std::byte* matrix);

// Adds each element to where `unfold` would take it from, in an order fixed by the block. T is
// float, double or uint64_t.
template <class T>
void fold(const Window& window, const Block& block, const T* matrix, T* planes);

}  // namespace openaclnn::cpu::spatial
