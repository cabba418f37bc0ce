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

// Reads or writes the view, or its whole span, which a checker may take for the same thing.
void touch(World& w, const Tensor& view, const StreamPick& stream) {
  static const model::Operator& copy = model::operator_named("aclnnForeachCopy");
  static const model::Operator& zero = model::operator_named("aclnnInplaceZero");
  const uint64_t way = w.choices.below(8);
  if (way < 4) {
    const Tensor other = w.views.emplace_back(choose_view(w, view.dtype, view.shape));
    call_operator(w, {&copy, {{{way < 2 ? view : other}}, {{way < 2 ? other : view}}}}, stream);
  } else if (way < 6) {
    call_operator(w, {&zero, {{{view}}}}, stream);
  } else {
    const model::Interval span = byte_span(view);
    const auto size = static_cast<size_t>(span.end - span.begin);
    fill_bytes(w, static_cast<uintptr_t>(span.begin), size, size, !w.choices.one_in(4), stream);
  }
}

void work(World& w) {
  if (!share_a_block(w)) return;
  const Tensor view = pick_view(w);
  touch(w, view, w.pick_stream());
}

void copy_span(World& w) {
  if (!share_a_block(w)) return;
  const auto size = static_cast<size_t>(w.choices.between(1, 8));
  const uintptr_t shared = w.shared_block + w.choices.below(kSharedSize - size + 1);
  const uintptr_t other = w.pick_address();
  const bool reads = w.choices.one_in(2);
  copy_bytes(w, reads ? other : shared, size, reads ? shared : other, size, ACL_MEMCPY_DEFAULT);
}

void hand_over(World& w, const StreamPick& from, const StreamPick& to) {
  const EventPick event = w.events.pick(w.choices);
  record_event(w, event, from);
  wait_for_event(w, event, to);
}

// Passes a view along some streams. Now and then a link is missing, or in the wrong place.
void relay(World& w) {
  if (!share_a_block(w)) return;
  const Tensor view = pick_view(w);
  StreamPick holder = w.pick_stream();
  touch(w, view, holder);
  for (uint64_t links = 1 + w.choices.below(2); links > 0; --links) {
    const StreamPick next = w.pick_stream();
    hand_over(w, w.choices.one_in(8) ? w.pick_stream() : holder, next);
    if (w.choices.one_in(8)) touch(w, view, holder);
    holder = next;
  }
  touch(w, view, holder);
}

// The same, but the consumers come first. Without the query, the record may race with the reset.
void relay_backwards(World& w) {
  if (!share_a_block(w)) return;
  const Tensor view = pick_view(w);
  const EventPick event = w.events.pick(w.choices);
  const StreamPick resetter = w.pick_stream();
  reset_event(w, event, resetter);
  if (!w.choices.one_in(4)) query_stream(w, resetter);
  for (uint64_t consumers = 1 + w.choices.below(2); consumers > 0; --consumers) {
    const StreamPick consumer = w.pick_stream();
    wait_for_event(w, event, consumer);
    touch(w, view, consumer);
    if (w.choices.one_in(8)) reset_event(w, event, consumer);
  }
  const StreamPick producer = w.pick_stream();
  touch(w, view, w.choices.one_in(2) ? w.pick_stream() : producer);
  if (!w.choices.one_in(8)) record_event(w, event, producer);
}

void poll_stream(World& w) { query_stream(w, w.pick_stream()); }

void take_stream_step(World& w) {
  const std::span<const Step> steps = stream_steps();
  w.choices.among(steps)(w);
}

}  // namespace

std::span<const Step> race_steps() {
  static constexpr Step kSteps[] = {work,
                                    work,
                                    work,
                                    copy_span,
                                    relay,
                                    relay,
                                    relay_backwards,
                                    relay_backwards,
                                    poll_stream,
                                    take_stream_step,
                                    take_stream_step,
                                    take_stream_step};
  return kSteps;
}

}  // namespace fuzz
