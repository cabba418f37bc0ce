#include "core/plan.h"

#include <algorithm>

namespace openaclnn {

Plan::Plan(const Operator& op, size_t parameters, size_t views)
    : op_(&op),
      arena_(inline_bytes_.data(), inline_bytes_.size(), std::pmr::new_delete_resource()),
      parameters_(allocate<Parameter>(parameters)) {
  // One block for the views and the axes that most lists need, since the arena's next block would
  // be larger than this one.
  constexpr size_t kExpectedRank = 4;
  views_ = reinterpret_cast<View*>(
      allocate<int64_t>(views * (sizeof(View) + kExpectedRank * sizeof(Axis)) / sizeof(int64_t)));
  spare_axes_ = {reinterpret_cast<Axis*>(views_ + views), views * kExpectedRank};
}

Plan::Plan(const Plan& other) : Plan(other.op(), other.parameter_count_, other.view_count_) {
  step = other.step;
  workspace_size = other.workspace_size;
  parameter_count_ = other.parameter_count_;
  std::ranges::copy(other.parameters(), parameters_);
  for (const View& view : other.views()) add_view(view);
}

void Plan::reserve_axes() {
  constexpr size_t kAxes = 8 * kMaxRank;
  spare_axes_ = {allocate<Axis>(kAxes), kAxes};
}

Label Plan::label(const View& view) const {
  size_t id = 0;
  while (&view >= views_ + parameters_[id].first + parameters_[id].count) ++id;
  return (*this)[id].label(view);
}

}  // namespace openaclnn
