// How the planes of an input and a result relate. A plane is one channel of one sample, with one to
// three spatial axes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "core/extents.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu::spatial {

// Depth, height and width. A plane with fewer axes has extent 1 on the first ones.
inline constexpr size_t kAxes = 3;

// No field of a Slide is larger, so arithmetic along one axis cannot overflow.
inline constexpr int64_t kLargestExtent = INT32_MAX;

struct Range {
  int64_t first;
  int64_t end;

  int64_t size() const { return end - first; }
};

// A window along one axis. It has `kernel` taps, and stops at `output` positions.
struct Slide {
  int64_t input = 1;
  int64_t output = 1;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t padding = 0;
  int64_t dilation = 1;

  // From the first tap to the last.
  int64_t reach() const { return (kernel - 1) * dilation + 1; }
  int64_t source(int64_t position, int64_t tap) const {
    return position * stride + tap * dilation - padding;
  }
  bool is_inside(int64_t source) const { return source >= 0 && source < input; }

  // Those whose source is no padding.
  Range taps_inside(int64_t position) const {
    return inside(source(position, 0), dilation, kernel);
  }
  Range positions_inside(int64_t tap) const { return inside(source(0, tap), stride, output); }

 private:
  Range inside(int64_t start, int64_t step, int64_t count) const {
    const int64_t first = std::clamp<int64_t>(divide_up(-start, step), 0, count);
    return {first, std::clamp(divide_up(input - start, step), first, count)};
  }
};

struct Window {
  using Field = int64_t Slide::*;

  size_t rank = kAxes;
  std::array<Slide, kAxes> slides = {};

  // The last `rank` of them.
  std::span<Slide> used() { return std::span(slides).last(rank); }
  std::span<const Slide> used() const { return std::span(slides).last(rank); }

  // For a whole plane. They stop at INT64_MAX, which the planes of an empty batch can reach.
  int64_t inputs() const { return product(&Slide::input); }
  int64_t outputs() const { return product(&Slide::output); }
  int64_t taps() const { return product(&Slide::kernel); }

 private:
  int64_t product(Field field) const {
    return saturating_product(std::array{slides[0].*field, slides[1].*field, slides[2].*field});
  }
};

}  // namespace openaclnn::cpu::spatial
