#include "ops/spatial/window_rules.h"

#include "ops/rules.h"

namespace openaclnn {

using spatial::kLargestExtent;
using spatial::Slide;
using spatial::Window;

Status read_per_axis(PerAxis array, int64_t lowest, Window::Field field, Window& window) {
  const auto& [name, numbers] = array;
  if (numbers.size() != 1 && numbers.size() != window.rank) {
    return invalid("{} has {} entries, but needs 1, or one for each of {} spatial axes", name,
                   numbers.size(), window.rank);
  }
  for (size_t axis = 0; axis < window.rank; ++axis) {
    const size_t entry = axis % numbers.size();
    const Label label{name, static_cast<int64_t>(entry)};
    const int64_t number = numbers[entry];
    TRY(require_at_least(label, number, lowest));
    if (number > kLargestExtent)
      return unimplemented("{} is {}, which is over {}", label, number, kLargestExtent);
    window.used()[axis].*field = number;
  }
  return kOk;
}

Status read_spatial_extents(const Operand& tensor, Window::Field field, Window& window) {
  const Shape shape{tensor->axes()};
  for (size_t axis = 0; axis < window.rank; ++axis) {
    const int64_t extent = shape.axes.last(window.rank)[axis].extent;
    if (extent == 0)
      return invalid("{} has shape {}, but no spatial axis may be empty", tensor.name(), shape);
    if (extent > kLargestExtent) {
      return unimplemented("{} has shape {}, with a spatial extent over {}", tensor.name(), shape,
                           kLargestExtent);
    }
    window.used()[axis].*field = extent;
  }
  return kOk;
}

Status count_window_positions(bool ceil_mode, Window& window) {
  for (size_t axis = 0; axis < window.rank; ++axis) {
    Slide& slide = window.used()[axis];
    const int64_t padded = slide.input + 2 * slide.padding;
    const int64_t room = padded - slide.reach() + (ceil_mode ? slide.stride - 1 : 0);
    slide.output = room < 0 ? 0 : room / slide.stride + 1;
    if (ceil_mode && slide.source(slide.output - 1, 0) >= slide.input) --slide.output;
    if (slide.output == 0) {
      return invalid("the kernel spans {} on spatial axis {}, but the padded input has only {}",
                     slide.reach(), axis, padded);
    }
    if (slide.output > kLargestExtent) {
      return unimplemented("the result has extent {} on spatial axis {}, which is over {}",
                           slide.output, axis, kLargestExtent);
    }
  }
  return kOk;
}

Extents with_spatial_extents(Extents shape, Window::Field field, const Window& window) {
  for (size_t axis = shape.size() - window.rank; const Slide& slide : window.used())
    shape[axis++] = slide.*field;
  return shape;
}

}  // namespace openaclnn
