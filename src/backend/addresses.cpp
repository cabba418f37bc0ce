#include "backend/addresses.h"

namespace openaclnn {

Status refuse_coinciding(Label label, const View& view) {
  return invalid(
      "{} has shape {} and strides {}, so its elements may coincide, but each element of "
      "an output needs an address of its own",
      label, Shape{view.axes()}, Shape{view.axes(), &Axis::stride});
}

Status refuse_address(Label label, const View& view) {
  if (view.data == nullptr)
    return fail(ACLNN_ERR_PARAM_NULLPTR, "{} has {} elements, but its data is NULL", label,
                view.count);
  if (!view.is_aligned()) {
    return invalid("{} has its data at {}, but {} must be aligned to {} bytes", label, view.data,
                   view.dtype, view.alignment);
  }
  return invalid("{} spans {} bytes from {}, which leaves the address space", label, view.end_byte,
                 view.data);
}

Status check_each_address(const Plan& plan) {
  const Views views = plan.views();
  // NULL data anywhere decides the status.
  auto bad = std::ranges::find_if(
      views, [](const View& view) { return !view.empty() && view.data == nullptr; });
  if (bad == views.end()) bad = std::ranges::find_if(views, &View::is_misplaced);
  return bad == views.end() ? kOk : refuse_address(plan.label(*bad), *bad);
}

}  // namespace openaclnn
