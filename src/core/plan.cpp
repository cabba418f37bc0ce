#include "core/plan.h"

#include "core/allocation.h"

namespace openaclnn {

Plan::Plan(const Plan& other) : Plan(other.op(), other.views().size()) {
  step = other.step;
  may_be_misplaced_ = other.may_be_misplaced_;
  workspace_size = other.workspace_size;
  for (const Parameter& parameter : other.parameters()) *next_parameter_++ = parameter;
  for (const View& view : other.views()) copy_view(view, views()[views_added_++], room_);
}

// One block holds them and their likely axes. When several blocks of this size are freed, glibc
// gives the pages back, and each call would fault them in again.
std::span<View> Plan::reserve_views(size_t count) {
  constexpr size_t kAxesPerView = 2;
  std::byte* block = further_memory_
                         .emplace_front(allocate_array<std::byte>(
                             count * (sizeof(View) + kAxesPerView * sizeof(Axis))))
                         .get();
  auto* axes = reinterpret_cast<Axis*>(block + count * sizeof(View));
  room_ = {axes, axes + kAxesPerView * count};
  return {reinterpret_cast<View*>(block), count};
}

Plan::Room Plan::reserve_axes(const View& view, size_t rank) {
  // Enough for any one view, and for the rest if they have this rank.
  const auto count = kMaxRank + rank * static_cast<size_t>(views().data() + views().size() - &view);
  auto* axes = reinterpret_cast<Axis*>(
      further_memory_.emplace_front(allocate_array<std::byte>(count * sizeof(Axis))).get());
  return {axes, axes + count};
}

Label Plan::label(const View& view) const {
  const auto position = static_cast<size_t>(&view - views().data());
  size_t id = 0;
  while (position >= parameters_[id].first + parameters_[id].count) ++id;
  return (*this)[id].label(view);
}

}  // namespace openaclnn
