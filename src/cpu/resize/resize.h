// Resizing and its gradient. Tensors are row-major planes of one type that do not overlap, and are
// not empty. Each function allocates before it writes, and may throw std::bad_alloc.
#pragma once

#include "core/view.h"
#include "cpu/spatial/window.h"

namespace openaclnn::cpu::spatial {

enum class Interpolation : uint8_t { nearest, nearest_exact, linear, cubic };

struct Resizing {
  Interpolation interpolation;
  Window window = {};  // Only `input` and `output` of each axis count.
  bool aligns_corners = false;
  // One that is positive stands in for output / input.
  std::array<double, kAxes> scales = {};
};

void resize(const Resizing& resizing, const View& input, const View& output);
void resize_gradient(const Resizing& resizing, const View& of_output, const View& of_input);

}  // namespace openaclnn::cpu::spatial
