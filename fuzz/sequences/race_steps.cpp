// Work of several streams on small views of one block, and the events that may or may not order it.

#include "sequences/world.h"

namespace fuzz {
namespace {

using model::Dims;
using model::Tensor;

constexpr int64_t kSharedSize = 192;

// Whether there is one. Other steps may free it.
bool share_a_block(World& w) {
  if (w.current_context == nullptr) return false;
  if (w.arena.memory().find(w.shared_block) != nullptr) return true;
  model::Block& block = w.arena.allocate(kSharedSize);
  w.fill_with_noise(block);
  w.shared_block = block.address;
  return true;
}

Dims choose_extents(World& w) {
  Dims shape(1 + w.choices.below(2));
  for (int64_t& extent : shape) extent = w.choices.between(1, 3);
  return shape;
}

Tensor choose_view(World& w, aclDataType dtype, const Dims& shape) {
  Tensor view{.dtype = dtype, .shape = shape, .strides = {}, .storage = {}, .data = w.shared_block};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    view.strides.push_back(axis + 1 < shape.size() ? w.choices.among({7, 6, -7, 1})
                                                   : w.choices.among({1, 2, 3, -1, -2, 0}));
  }
  const model::Interval span = element_span(view);
  const auto room = static_cast<int64_t>(kSharedSize / model::size_of(dtype) - span.end);
  view.offset = w.choices.between(static_cast<int64_t>(-span.begin), room);
  return view;
}

// Programs mostly come back to the tensors that they have.
Tensor pick_view(World& w) {
  std::erase_if(w.views, [&](const Tensor& view) { return view.data != w.shared_block; });
  if (!w.views.empty() && w.choices.one_in(2)) return w.choices.among(w.views);
  const aclDataType dtype = w.choices.among({ACL_INT32, ACL_INT8, ACL_INT16, ACL_INT64});
  return w.views.emplace_back(choose_view(w, dtype, choose_extents(w)));
}

void copy_view(World& w) {
  if (!share_a_block(w)) return;
  const Tensor known = pick_view(w);
  const Tensor other = w.views.emplace_back(choose_view(w, known.dtype, known.shape));
  const bool reads_known = w.choices.one_in(2);
  static const model::Operator& copy = model::operator_named("aclnnForeachCopy");
  call_operator(w, {&copy, {{{reads_known ? known : other}}, {{reads_known ? other : known}}}});
}

void zero_view(World& w) {
  static const model::Operator& zero = model::operator_named("aclnnInplaceZero");
  if (share_a_block(w)) call_operator(w, {&zero, {{{pick_view(w)}}}});
}

// With the very span of a view, which may seem to stand for the view and the other way round.
void fill_span(World& w) {
  if (!share_a_block(w)) return;
  const model::Interval span = byte_span(pick_view(w));
  const auto size = static_cast<size_t>(span.end - span.begin);
  fill_bytes(w, static_cast<uintptr_t>(span.begin), size, size, !w.choices.one_in(4));
}

void copy_span(World& w) {
  if (!share_a_block(w)) return;
  const auto size = static_cast<size_t>(w.choices.between(1, 8));
  const uintptr_t shared = w.shared_block + w.choices.below(kSharedSize - size + 1);
  const uintptr_t other = w.pick_address();
  const bool reads = w.choices.one_in(2);
  copy_bytes(w, reads ? other : shared, size, reads ? shared : other, size, ACL_MEMCPY_DEFAULT);
}

void hand_over(World& w) {
  const EventPick event = w.events.pick(w.choices);
  record_event(w, event, w.pick_stream());
  wait_for_event(w, event, w.pick_stream());
}

void wait_early(World& w) {
  const EventPick event = w.events.pick(w.choices);
  const StreamPick stream = w.pick_stream();
  reset_event(w, event, w.choices.one_in(4) ? w.pick_stream() : stream);
  wait_for_event(w, event, stream);
}

// The host waits too, or a later record would mostly race with the reset.
void reset_and_wait_early(World& w) {
  const EventPick event = w.events.pick(w.choices);
  const StreamPick stream = w.pick_stream();
  reset_event(w, event, stream);
  query_stream(w, stream);
  for (uint64_t waits = 1 + w.choices.below(2); waits > 0; --waits) {
    wait_for_event(w, event, w.pick_stream());
  }
}

void take_stream_step(World& w) {
  const std::span<const Step> steps = stream_steps();
  w.choices.among(steps)(w);
}

}  // namespace

std::span<const Step> race_steps() {
  static constexpr Step kSteps[] = {
      copy_view, copy_view, copy_view,  copy_view,  zero_view,
      fill_span, fill_span, copy_span,  hand_over,  hand_over,
      hand_over, hand_over, wait_early, reset_and_wait_early, take_stream_step, take_stream_step};
  return kSteps;
}

}  // namespace fuzz
