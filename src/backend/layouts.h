// Layouts that are valid here, and that a device may get wrong.
#pragma once

#include <algorithm>

#include "core/view.h"

namespace openaclnn {

// Some chips take these and some do not.
inline bool runs_backwards(const View& view) {
  return !view.empty() && std::ranges::any_of(view.axes(), [](const Axis& axis) {
    return axis.extent > 1 && axis.stride < 0;
  });
}

// The vendor clears the neighbouring nibble too.
inline bool splits_a_byte(const View& view) {
  return view.size == 0 && !view.empty() &&
         (!view.contiguous || view.offset % 2 != 0 || view.count % 2 != 0);
}

}  // namespace openaclnn
