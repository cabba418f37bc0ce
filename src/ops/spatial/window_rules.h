// Rules that convolution, pooling and resizing share. Each fills in a part of a Window.
#pragma once

#include <span>

#include "core/extents.h"
#include "core/plan.h"
#include "cpu/spatial/window.h"

namespace openaclnn {

namespace spatial = cpu::spatial;

// An array that has one number for each spatial axis, or one for all.
struct PerAxis {
  const char* name;
  std::span<const int64_t> numbers;
};

Status read_per_axis(PerAxis array, int64_t lowest, spatial::Window::Field field,
                     spatial::Window& window);

// From the last axes of a tensor that has enough. None of them may be empty.
Status read_spatial_extents(const Operand& tensor, spatial::Window::Field field,
                            spatial::Window& window);

// Sets each `output` from the other fields. With `ceil_mode`, a last window may hang over the end.
Status count_window_positions(bool ceil_mode, spatial::Window& window);

// `shape`, with that field of the window in place of its last extents.
Extents with_spatial_extents(Extents shape, spatial::Window::Field field,
                             const spatial::Window& window);

}  // namespace openaclnn
