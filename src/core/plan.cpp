#include "core/plan.h"

namespace openaclnn {

Plan::Plan(const Plan& other) : Plan(other.op(), other.views().size()) {
  step = other.step;
  workspace_size = other.workspace_size;
  for (const Parameter& parameter : other.parameters()) *next_parameter_++ = parameter;
  for (const View& view : other.views()) own_axes(views()[views_added_++] = view);
}

void Plan::reserve_axes(const View& view) {
  // Enough for any one view, and for the rest of a list of vectors.
  const auto count = kMaxRank + static_cast<size_t>(views().data() + views().size() - &view);
  next_axis_ = further_axes_.emplace_front(allocate_array<Axis>(count)).get();
  axes_end_ = next_axis_ + count;
}

Label Plan::label(const View& view) const {
  const auto position = static_cast<size_t>(&view - views().data());
  size_t id = 0;
  while (position >= parameters_[id].first + parameters_[id].count) ++id;
  return (*this)[id].label(view);
}

}  // namespace openaclnn
