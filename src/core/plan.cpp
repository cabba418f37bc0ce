#include "core/plan.h"

#include <algorithm>

#include "core/allocation.h"

namespace openaclnn {

Plan::Plan(const Plan& other) : Plan(other.op(), other.views().size()) {
  chip = other.chip;
  workspace_size = other.workspace_size;
  may_be_misplaced_ = other.may_be_misplaced_;
  any_leaves_storage_ = other.any_leaves_storage_;
  for (const Parameter& parameter : other.parameters()) {
    if (!parameter.holds_tensors() && parameter.is_pointer() &&
        parameter.value.pointer != nullptr) {
      std::copy_n(parameter.value.as<const std::byte*>(), parameter.elements,
                  add_values(parameter, parameter.elements));
    } else {
      *next_parameter_++ = parameter;
    }
    for (const View& view : other.operands(parameter))
      copy_view(view, views_[views_added_++], room_);
  }
}

std::byte* Plan::add_values(const Declaration& declaration, size_t bytes) {
  std::byte* values = take(room_, (bytes + 7) / 8 * 8, first_memory_.size());
  add_value(declaration, values, bytes);
  return values;
}

Plan::Room Plan::allocate(size_t bytes) {
  std::byte* block = further_memory_.emplace_front(allocate_array<std::byte>(bytes)).get();
  return {block, block + bytes};
}

Status Plan::excuse(const Declaration& declaration, const Descriptor& descriptor, Label label,
                    IsAllocated is_allocated, View& copy) {
  if (is_allocated == nullptr) return descriptor.check(label, {});
  copy.leaves_storage = descriptor.leaves_storage();
  any_leaves_storage_ |= copy.leaves_storage;
  return descriptor.check(label, {.fractal_nz = declaration.is_weight,
                                  .omitted_offset = copy.leaves_storage && is_allocated(copy)});
}

Label Plan::label(const View& view) const {
  const auto position = static_cast<size_t>(&view - views().data());
  const Parameter* parameter = parameters_;
  while (position >= parameter->first + parameter->count) ++parameter;
  return operands(*parameter).label(view);
}

}  // namespace openaclnn
