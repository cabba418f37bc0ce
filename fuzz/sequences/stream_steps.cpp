// Streams and events.

#include <cmath>
#include <utility>

#include "sequences/world.h"

namespace fuzz {
namespace {

using model::require;
using EventPick = Pick<aclrtEvent, Event>;
using StreamPick = Pick<aclrtStream, Queue*>;

Refusals unless_usable(const World& w, const StreamPick& stream) {
  return w.in_context().when(stream.is_bad(), ACL_ERROR_RT_INVALID_HANDLE);
}

Refusals unless_live(const EventPick& event, Refusals refusals = {}) {
  return refusals.when(event.is_null(), ACL_ERROR_INVALID_PARAM)
      .when(event.is_bad(), ACL_ERROR_RT_INVALID_HANDLE);
}

Refusals unless_waitable(const World& w, const StreamPick& stream, const EventPick& event) {
  const uint32_t flags = event.object == nullptr ? 0 : event.object->flags;
  return unless_live(event, unless_usable(w, stream))
      .when(flags != 0 && (flags & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL)) == 0,
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
}

bool is_combined(uint32_t flags, uint32_t flag) { return (flags & flag) != 0 && flags != flag; }

// Checks a call that waits for a stream unless it is refused.
bool require_drained(World& w, const char* name, int32_t status, const Refusals& refusals,
                     const StreamPick& stream) {
  if (!refusals.none()) return refusals.require(name, status);
  w.queues.drain(**stream.object);
  require_wait(name, status, {stream.object, 1});
  return true;
}

void create_stream(World& w) {
  aclrtStream stream = nullptr;
  aclrtStream* output = w.or_null(&stream);
  Refusals refusals = w.in_context().when(output == nullptr, ACL_ERROR_INVALID_PARAM);
  if (w.choices.one_in(4)) {
    const uint32_t priority = w.choices.any<uint8_t>();
    const uint32_t flags = w.choices.any<uint8_t>();
    refusals.when(is_combined(flags & 0x3f, ACL_STREAM_DEVICE_USE_ONLY),
                  ACL_ERROR_RT_PARAM_INVALID);
    CHECKED_CALL(refusals, aclrtCreateStreamWithConfig, output, priority, flags);
  } else {
    CHECKED_CALL(refusals, aclrtCreateStream, output);
  }
  if (refusals.none()) w.streams.add(stream, &w.queues.create(w.current_context));
}

void destroy_stream(World& w) {
  const StreamPick stream = w.streams.pick(w.choices);
  const Refusals refusals =
      unless_usable(w, stream).when(stream.is_null(), ACL_ERROR_INVALID_PARAM);
  if (require_drained(w, "aclrtDestroyStream", aclrtDestroyStream(stream.handle), refusals,
                      stream)) {
    w.streams.kill(stream.handle);
  }
}

void synchronize_stream(World& w) {
  const StreamPick stream = w.pick_stream();
  require_drained(w, "aclrtSynchronizeStream", aclrtSynchronizeStream(stream.handle),
                  unless_usable(w, stream), stream);
}

void synchronize_stream_with_timeout(World& w) {
  const StreamPick stream = w.pick_stream();
  const int32_t timeout = w.choices.among({-1, 1, 0, -2, INT32_MAX, INT32_MIN});
  require_drained(
      w, "aclrtSynchronizeStreamWithTimeout",
      aclrtSynchronizeStreamWithTimeout(stream.handle, timeout),
      unless_usable(w, stream).when(timeout == 0 || timeout < -1, ACL_ERROR_RT_PARAM_INVALID),
      stream);
}

void query_stream(World& w) {
  const StreamPick stream = w.pick_stream();
  aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
  aclrtStreamStatus* output = w.or_null(&status);
  if (CHECKED_CALL(unless_usable(w, stream).when(output == nullptr, ACL_ERROR_INVALID_PARAM),
                   aclrtStreamQuery, stream.handle, output)) {
    w.queues.drain(**stream.object);
    require(status == ACL_STREAM_STATUS_COMPLETE, "a query finishes the stream's work");
  }
}

void create_event(World& w) {
  aclrtEvent event = nullptr;
  aclrtEvent* output = w.or_null(&event);
  Refusals refusals = w.in_context().when(output == nullptr, ACL_ERROR_INVALID_PARAM);
  uint32_t flags = 0;
  if (w.choices.one_in(2)) {
    flags = w.choices.one_in(2) ? w.choices.any<uint8_t>() : 1U << w.choices.below(7);
    refusals.when(flags == 0 || flags > 0x3f || is_combined(flags, ACL_EVENT_DEVICE_USE_ONLY) ||
                      is_combined(flags, ACL_EVENT_EXTERNAL),
                  ACL_ERROR_RT_PARAM_INVALID);
    CHECKED_CALL(refusals, aclrtCreateEventWithFlag, output, flags);
  } else {
    CHECKED_CALL(refusals, aclrtCreateEvent, output);
  }
  if (refusals.none()) w.events.add(event, {flags});
}

void destroy_event(World& w) {
  const EventPick event = w.events.pick(w.choices);
  CHECKED_CALL(unless_live(event), aclrtDestroyEvent, event.handle);
  w.events.kill(event.handle);
}

void record_event(World& w) {
  const EventPick event = w.events.pick(w.choices);
  const StreamPick stream = w.pick_stream();
  if (CHECKED_CALL(unless_live(event, unless_usable(w, stream)), aclrtRecordEvent, event.handle,
                   stream.handle)) {
    event.object->latest = std::exchange(event.object->next, std::make_shared<Mark>());
    w.queues.record(**stream.object, event.object->latest);
  }
}

void reset_event(World& w) {
  const EventPick event = w.events.pick(w.choices);
  const StreamPick stream = w.pick_stream();
  if (CHECKED_CALL(unless_waitable(w, stream, event), aclrtResetEvent, event.handle,
                   stream.handle)) {
    event.object->latest = nullptr;
  }
}

void wait_for_event(World& w) {
  const EventPick event = w.events.pick(w.choices);
  const StreamPick stream = w.pick_stream();
  const bool too_early = event.object && event.object->flags == 0 && !event.object->latest;
  if (CHECKED_CALL(unless_waitable(w, stream, event).when(too_early, ACL_ERROR_RT_PARAM_INVALID),
                   aclrtStreamWaitEvent, stream.handle, event.handle)) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a live event is accepted.
    const auto& [flags, latest, next] = *event.object;
    if (!latest) next->was_awaited_early = true;
    w.queues.submit(**stream.object, {.awaited = latest ? latest : next});
  }
}

void synchronize_event(World& w) {
  const EventPick event = w.events.pick(w.choices);
  if (event.object == nullptr || !event.object->latest) {
    CHECKED_CALL(unless_live(event), aclrtSynchronizeEvent, event.handle);
    return;
  }
  const Mark& mark = *event.object->latest;
  w.queues.reach(mark);
  require_wait("aclrtSynchronizeEvent", aclrtSynchronizeEvent(event.handle), {&mark.queue, 1});
}

void query_event(World& w) {
  const EventPick event = w.events.pick(w.choices);
  aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  aclrtEventRecordedStatus* output = w.or_null(&status);
  if (!CHECKED_CALL(unless_live(event).when(output == nullptr, ACL_ERROR_INVALID_PARAM),
                    aclrtQueryEventStatus, event.handle, output)) {
    return;
  }
  const std::shared_ptr<Mark>& mark = event.object->latest;
  if (mark) w.queues.reach(*mark);
  require((status == ACL_EVENT_RECORDED_STATUS_COMPLETE) == (mark != nullptr),
          "a query finds an event complete if it was recorded");
}

void time_events(World& w) {
  const EventPick events[] = {w.events.pick(w.choices), w.events.pick(w.choices)};
  float milliseconds = NAN;
  float* output = w.or_null(&milliseconds);
  Refusals refusals = Refusals().when(output == nullptr, ACL_ERROR_INVALID_PARAM);
  for (const EventPick& event : events) {
    refusals = unless_live(event, refusals);
    if (event.object == nullptr) continue;
    const std::shared_ptr<Mark>& mark = event.object->latest;
    refusals.when(!mark, ACL_ERROR_RT_INTERNAL_ERROR)
        .when(mark && !mark->reached, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
  }
  const bool done =
      CHECKED_CALL(refusals, aclrtEventElapsedTime, output, events[0].handle, events[1].handle);
  require(done == std::isfinite(milliseconds), "only success gives a time");
}

}  // namespace

std::span<const Step> stream_steps() {
  static constexpr Step kSteps[] = {synchronize_stream, synchronize_stream_with_timeout,
                                    create_stream,      destroy_stream,
                                    query_stream,       create_event,
                                    destroy_event,      record_event,
                                    reset_event,        wait_for_event,
                                    synchronize_event,  query_event,
                                    time_events};
  return kSteps;
}

}  // namespace fuzz
