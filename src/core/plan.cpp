#include "core/plan.h"

namespace openaclnn {

Plan::Plan(const Plan& other) : Plan(other.op(), other.views().size()) {
  step = other.step;
  may_be_misplaced_ = other.may_be_misplaced_;
  workspace_size = other.workspace_size;
  for (const Parameter& parameter : other.parameters()) *next_parameter_++ = parameter;
  for (const View& view : other.views()) copy_view(view, views()[views_added_++], room_);
}

Plan::Room Plan::reserve_axes(const View& view) {
  // Enough for any one view, and for the rest of a list of vectors.
  const auto count = kMaxRank + static_cast<size_t>(views().data() + views().size() - &view);
  Axis* axes = further_axes_.emplace_front(allocate_array<Axis>(count)).get();
  return {axes, axes + count};
}

Label Plan::label(const View& view) const {
  const auto position = static_cast<size_t>(&view - views().data());
  size_t id = 0;
  while (position >= parameters_[id].first + parameters_[id].count) ++id;
  return (*this)[id].label(view);
}

}  // namespace openaclnn
