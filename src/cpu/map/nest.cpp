#include "cpu/map/nest.h"

#include <algorithm>
#include <cstdlib>

#include "core/broadcast.h"

namespace openaclnn::cpu {

MapNest::MapNest(const Member& member, size_t arity) : operands_(arity + 1) {
  add_axes(member);
  simplify();
  choose_second_loop();
  while (depth_ < 2) loops_[depth_++] = {1, {}};
}

void MapNest::add_axes(const Member& member) {
  const View& out = *member.out;
  const std::span tensors(member.tensors.data(), operands_ - 1);
  Broadcast shape;
  for (const View* input : tensors) {
    if (input != nullptr) shape.include(*input);
  }
  if (shape.axes().empty()) shape.include(out);

  const Axis* out_axis = out.axis_array + out.rank;
  int64_t dense_stride = 1;
  for (size_t from_end = 1; from_end <= shape.axes().size(); ++from_end) {
    const int64_t extent = shape.axes().last(from_end).front().extent;
    if (extent == 1) continue;
    Level& loop = loops_[depth_++] = {extent, {}};
    if (!out.contiguous) {
      do --out_axis;
      while (out_axis->extent == 1);
    }
    loop.steps[0] = (out.contiguous ? dense_stride : out_axis->stride) * out.size;
    dense_stride *= extent;
    for (size_t i = 0; i < tensors.size(); ++i) {
      if (tensors[i] == nullptr || tensors[i]->rank < from_end) continue;
      const Axis axis = tensors[i]->axes().last(from_end).front();
      if (axis.extent > 1) loop.steps[i + 1] = axis.stride * tensors[i]->size;
    }
  }
}

void MapNest::simplify() {
  const std::span all(loops_.data(), depth_);
  for (Level& loop : all) {
    if (loop.steps[0] > 0) continue;
    for (size_t k = 0; k < operands_; ++k) {
      start_[k] += (loop.extent - 1) * loop.steps[k];
      loop.steps[k] = -loop.steps[k];
    }
  }
  std::ranges::sort(all, {}, [](const Level& loop) { return loop.steps[0]; });

  const auto continues = [this](const Level& inner, const Level& outer) {
    for (size_t k = 0; k < operands_; ++k) {
      if (outer.steps[k] != inner.steps[k] * inner.extent) return false;
    }
    return true;
  };
  depth_ = 0;
  for (const Level& loop : all) {
    if (depth_ > 0 && continues(loops_[depth_ - 1], loop)) {
      loops_[depth_ - 1].extent *= loop.extent;
    } else {
      loops_[depth_++] = loop;
    }
  }
}

void MapNest::choose_second_loop() {
  if (depth_ < 2) return;
  const std::span others(loops_.data() + 1, depth_ - 1);
  auto second = others.begin();
  for (size_t k = 1; k < operands_ && !transposes_; ++k) {
    const auto distance = [k](const Level& loop) {
      return loop.steps[k] != 0 ? std::abs(loop.steps[k]) : INT64_MAX;
    };
    const auto closest = std::ranges::min_element(others, {}, distance);
    transposes_ = distance(*closest) < std::abs(loops_[0].steps[k]);
    if (transposes_) second = closest;
  }
  // A tile of so few elements would be mostly overhead.
  constexpr int64_t kFew = 64;
  if (loops_[0].extent * second->extent < kFew)
    second = std::ranges::max_element(others, {}, &Level::extent);
  std::rotate(others.begin(), second, second + 1);
}

}  // namespace openaclnn::cpu
