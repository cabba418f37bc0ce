#include "core/descriptor.h"

#include <algorithm>

namespace openaclnn {
namespace {

// These are only labels: frameworks set them by rank, on data that is laid out by its strides.
bool is_plain(aclFormat format) {
  switch (format) {
    case ACL_FORMAT_ND:
    case ACL_FORMAT_NC:
    case ACL_FORMAT_NCL:
    case ACL_FORMAT_NCHW:
    case ACL_FORMAT_NHWC:
    case ACL_FORMAT_HWCN:
    case ACL_FORMAT_NCDHW:
    case ACL_FORMAT_NDHWC:
      return true;
    default:
      return false;
  }
}

// Wide enough that a saturated product lies beyond every position.
__extension__ using Wide = __int128;

Wide saturating_product(std::span<const int64_t> factors) {
  constexpr Wide kLimit = Wide{1} << 63;
  Wide product = 1;
  for (const int64_t factor : factors) product = std::clamp(product * factor, -kLimit, kLimit);
  return product;
}

}  // namespace

bool is_known(aclFormat format) {
  constexpr aclFormat kTiled[] = {ACL_FORMAT_NC1HWC0,     ACL_FORMAT_FRACTAL_Z,
                                  ACL_FORMAT_NC1HWC0_C04, ACL_FORMAT_FRACTAL_NZ,
                                  ACL_FORMAT_NDC1HWC0,    ACL_FRACTAL_Z_3D};
  return is_plain(format) || std::ranges::count(kTiled, format) != 0 ||
         (format >= ACL_FORMAT_FRACTAL_NZ_C0_16 && format <= ACL_FORMAT_FRACTAL_NZ_C0_8);
}

Descriptor::Descriptor(const Fields& fields)
    : format_(fields.format), axes_(fields.extents.size()), storage_(fields.storage.size()) {
  const std::span axes = axes_.span();
  uint64_t row_major = 1;  // It can wrap only in a view that is empty or refused.
  for (size_t i = axes.size(); i-- > 0;) {
    axes[i] = {fields.extents[i],
               fields.strides != nullptr ? fields.strides[i] : static_cast<int64_t>(row_major)};
    row_major *= static_cast<uint64_t>(fields.extents[i]);
  }
  std::ranges::copy(fields.storage, storage_.span().begin());

  set_data(fields.data);
  view_.axis_array = axes.data();
  view_.origin = nullptr;
  view_.offset = fields.offset;
  view_.dtype = fields.dtype;
  view_.rank = static_cast<uint8_t>(axes.size());
  Reach reach;
  sound_ = measure(view_, reach) == Flaw::none && is_plain(format_) && within_storage(reach);
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  view_ = other.view_;
  sound_ = other.sound_;
  format_ = other.format_;
  axes_ = std::move(other.axes_);
  storage_ = std::move(other.storage_);
  view_.axis_array = axes_.span().data();
  return *this;
}

bool Descriptor::within_storage(Reach reach) const {
  if (view_.empty() || (view_.rank == 0 && view_.offset == 0)) return true;
  return reach.lowest >= 0 && (storage().empty() || reach.highest < saturating_product(storage()));
}

Status Descriptor::explain(Label label) const {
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
  if (!is_plain(format_)) {
    return invalid("{} has format {}, but needs one of ND, NC, NCL, NCHW, NHWC, HWCN, NCDHW, NDHWC",
                   label, static_cast<int32_t>(format_));
  }
  if (reach.lowest < 0) {
    return invalid("{} reaches element {}, but its storage starts at 0", label, reach.lowest);
  }
  return invalid("{} reaches element {}, but its storage dims hold only {} elements", label,
                 reach.highest, static_cast<int64_t>(saturating_product(storage())));
}

}  // namespace openaclnn
