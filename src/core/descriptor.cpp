#include "core/descriptor.h"

#include <algorithm>

namespace openaclnn {

bool is_known(aclFormat format) {
  constexpr aclFormat kTiled[] = {ACL_FORMAT_NC1HWC0,     ACL_FORMAT_FRACTAL_Z,
                                  ACL_FORMAT_NC1HWC0_C04, ACL_FORMAT_FRACTAL_NZ,
                                  ACL_FORMAT_NDC1HWC0,    ACL_FRACTAL_Z_3D};
  return is_plain(format) || std::ranges::count(kTiled, format) != 0 ||
         (format >= ACL_FORMAT_FRACTAL_NZ_C0_16 && format <= ACL_FORMAT_FRACTAL_NZ_C0_8);
}

bool Descriptor::leaves_storage() const {
  View view = view_;
  Reach reach;
  return measure(view, reach) == Flaw::none && !within_storage(reach);
}

Status Descriptor::check(Label label, Leeway leeway) const {
  View view = view_;
  Reach reach;
  const Shape shape{view.axes()};
  switch (measure(view, reach)) {
    case Flaw::negative_extent:
      return invalid("{} has shape {}, but no extent may be negative", label, shape);
    case Flaw::count_overflow:
      return invalid("{} has shape {}, whose element count overflows int64", label, shape);
    case Flaw::span_overflow:
      return invalid("{} has shape {}, strides {} and offset {}, whose byte span overflows int64",
                     label, shape, Shape{view.axes(), &Axis::stride}, view.offset);
    case Flaw::none:
      break;
  }
  if (!is_plain(format_) && (!leeway.fractal_nz || format_ != ACL_FORMAT_FRACTAL_NZ)) {
    const auto refuse = is_known(format_) ? unimplemented<Label, int32_t> : invalid<Label, int32_t>;
    return refuse("{} has format {}, and not one of ND, NC, NCL, NCHW, NHWC, HWCN, NCDHW, NDHWC",
                  label, format_);
  }
  if (within_storage(reach)) return kOk;
  if (reach.lowest < 0) {
    return invalid("{} reaches element {}, but its storage starts at 0", label, reach.lowest);
  }
  if (leeway.omitted_offset && reach.highest - view.offset < saturating_product(storage()))
    return kOk;
  return invalid("{} reaches element {}, but its storage dims hold only {} elements", label,
                 reach.highest, saturating_product(storage()));
}

}  // namespace openaclnn
