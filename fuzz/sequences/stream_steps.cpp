// Streams and events.

#include <algorithm>
#include <cmath>

#include "sequences/world.h"

namespace fuzz {
namespace {

using model::require;

// For a call that only waits, which takes a stream of any context.
Refusals unless_usable(const World& w, const StreamPick& stream) {
  return w.in_context().when(stream.is_bad(), ACL_ERROR_RT_INVALID_HANDLE);
}

Refusals unless_live(const World& w, const EventPick& event, Refusals refusals = {}) {
  // For one that has ended with the device.
  if (event.is_bad() && w.current_context == nullptr) refusals.perhaps(ACL_ERROR_RT_CONTEXT_NULL);
  return refusals.when(event.is_null(), ACL_ERROR_INVALID_PARAM)
      .when(event.is_bad(), ACL_ERROR_RT_INVALID_HANDLE);
}

Refusals unless_waitable(const World& w, const StreamPick& stream, const EventPick& event) {
  const uint32_t flags = event.object == nullptr ? 0 : event.object->flags;
  return unless_live(w, event, w.on_stream(stream))
      .when(flags != 0 && (flags & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL)) == 0,
            ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
}

bool is_combined(uint32_t flags, uint32_t flag) { return (flags & flag) != 0 && flags != flag; }

// Checks a call that waits for a stream unless it is refused.
bool require_drained(World& w, const char* name, int32_t status, const Refusals& refusals,
                     const StreamPick& stream) {
  if (!refusals.none()) return refusals.require(name, status);
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a live stream is accepted.
  w.require_wait(name, status, {*stream.object});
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
  if (refusals.none()) w.streams.add(stream, &w.timeline.create(w.current_context, stream));
}

void destroy_stream(World& w) {
  const StreamPick stream = w.streams.pick(w.choices);
  const Refusals refusals = w.on_stream(stream).when(stream.is_null(), ACL_ERROR_INVALID_PARAM);
  const bool force = w.choices.one_in(4);
  const aclError status = (force ? aclrtDestroyStreamForce : aclrtDestroyStream)(stream.handle);
  if (require_drained(w, force ? "aclrtDestroyStreamForce" : "aclrtDestroyStream", status, refusals,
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
  const char* name = "aclrtSynchronizeStreamWithTimeout";
  const aclError status = aclrtSynchronizeStreamWithTimeout(stream.handle, timeout);
  const Refusals refusals =
      unless_usable(w, stream).when(timeout == 0 || timeout < -1, ACL_ERROR_RT_PARAM_INVALID);
  if (refusals.none() && timeout > 0 && w.timeline[(*stream.object)->last].is_blocked) {
    // A timeout leaves the wait in place, for a later record to end.
    require_verdict(name, status, w.timeline.wait_for((*stream.object)->last));
  } else {
    require_drained(w, name, status, refusals, stream);
  }
}

// A query finishes the work, if that can be done. Returns whether it could.
bool poll(World& w, TaskId id) {
  return !w.timeline[id].is_blocked && w.timeline.wait_for(id).empty();
}

void query_any_stream(World& w) { query_stream(w, w.pick_stream()); }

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
    w.choices.one_in(4) ? CHECKED_CALL(refusals, aclrtCreateEventExWithFlag, output, flags)
                        : CHECKED_CALL(refusals, aclrtCreateEventWithFlag, output, flags);
  } else {
    CHECKED_CALL(refusals, aclrtCreateEvent, output);
  }
  if (refusals.none()) w.events.add(event, {flags});
}

void destroy_event(World& w) {
  const EventPick event = w.events.pick(w.choices);
  CHECKED_CALL(unless_live(w, event), aclrtDestroyEvent, event.handle);
  w.events.kill(event.handle);
}

template <void (*call)(World&, const EventPick&, const StreamPick&)>
void on_any_stream(World& w) {
  const EventPick event = w.events.pick(w.choices);
  call(w, event, w.pick_stream());
}

std::optional<TaskId> latest_record(const EventPick& event) {
  return event.object == nullptr ? std::nullopt : event.object->latest;
}

void synchronize_event(World& w) {
  const EventPick event = w.events.pick(w.choices);
  if (const auto record = latest_record(event)) {
    w.require_wait("aclrtSynchronizeEvent", aclrtSynchronizeEvent(event.handle),
                   {w.timeline[*record].queue}, record);
  } else {
    CHECKED_CALL(unless_live(w, event), aclrtSynchronizeEvent, event.handle);
  }
}

void query_event(World& w) {
  const EventPick event = w.events.pick(w.choices);
  aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  aclrtEventRecordedStatus* output = w.or_null(&status);
  if (!CHECKED_CALL(unless_live(w, event).when(output == nullptr, ACL_ERROR_INVALID_PARAM),
                    aclrtQueryEventStatus, event.handle, output)) {
    return;
  }
  const auto record = latest_record(event);
  require((status == ACL_EVENT_RECORDED_STATUS_COMPLETE) == (record && poll(w, *record)),
          "a query finds an event complete if it has a record that is not blocked");
}

void time_events(World& w) {
  const EventPick events[] = {w.events.pick(w.choices), w.events.pick(w.choices)};
  float milliseconds = NAN;
  float* output = w.or_null(&milliseconds);
  Refusals refusals = Refusals().when(output == nullptr, ACL_ERROR_INVALID_PARAM);
  for (const EventPick& event : events) {
    refusals = unless_live(w, event, refusals);
    if (event.object == nullptr) continue;
    const auto record = latest_record(event);
    refusals.when(!record, ACL_ERROR_RT_INTERNAL_ERROR)
        .when(record && !w.timeline[*record].has_run, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
  }
  const bool done =
      CHECKED_CALL(refusals, aclrtEventElapsedTime, output, events[0].handle, events[1].handle);
  require(done == std::isfinite(milliseconds), "only success gives a time");
}

}  // namespace

void query_stream(World& w, const StreamPick& stream) {
  aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
  aclrtStreamStatus* output = w.or_null(&status);
  if (CHECKED_CALL(unless_usable(w, stream).when(output == nullptr, ACL_ERROR_INVALID_PARAM),
                   aclrtStreamQuery, stream.handle, output)) {
    const bool is_done = poll(w, (*stream.object)->last);
    require(status == (is_done ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY),
            "a query finishes the stream's work unless that is blocked");
  }
}

// It is for the oldest round with a wait that has had no record, or else for the present one.
void record_event(World& w, const EventPick& event, const StreamPick& stream) {
  const aclError status = aclrtRecordEvent(event.handle, stream.handle);
  const Refusals refusals = unless_live(w, event, w.on_stream(stream));
  if (event.object == nullptr) {
    refusals.require("aclrtRecordEvent", status);
    return;
  }
  std::vector<Round>& rounds = event.object->rounds;
  const auto owed =
      std::ranges::find_if(rounds, [](const Round& r) { return r.mark && !r.mark->record; });
  Round& round = owed != rounds.end() ? *owed : rounds.back();
  const auto mark =
      owed != rounds.end() ? round.mark : std::make_shared<Mark>(Mark{.reset = round.reset});
  if (w.require_queued(status, refusals, stream, {.call = "aclrtRecordEvent", .recorded = mark})) {
    round.mark = mark;
    event.object->latest = mark->record;
    w.follow_library();
  }
}

void reset_event(World& w, const EventPick& event, const StreamPick& stream) {
  if (!w.require_queued(aclrtResetEvent(event.handle, stream.handle),
                        unless_waitable(w, stream, event), stream, {"aclrtResetEvent"})) {
    return;
  }
  const bool is_external = event.object->flags == ACL_EVENT_EXTERNAL;
  event.object->rounds.push_back({is_external ? (*stream.object)->last : 0});
  event.object->latest.reset();
}

void wait_for_event(World& w, const EventPick& event, const StreamPick& stream) {
  Round none;
  Round& round = event.object != nullptr ? event.object->rounds.back() : none;
  const bool too_early = event.object != nullptr && event.object->flags == 0 && !round.mark;
  const auto mark = round.mark ? round.mark : std::make_shared<Mark>(Mark{.reset = round.reset});
  if (w.require_queued(
          aclrtStreamWaitEvent(stream.handle, event.handle),
          unless_waitable(w, stream, event).when(too_early, ACL_ERROR_RT_PARAM_INVALID), stream,
          {.call = "aclrtStreamWaitEvent", .awaited = w.strict ? mark : nullptr})) {
    round.mark = mark;
  }
}

std::span<const Step> stream_steps() {
  static constexpr Step kSteps[] = {synchronize_stream,
                                    synchronize_stream_with_timeout,
                                    create_stream,
                                    destroy_stream,
                                    query_any_stream,
                                    create_event,
                                    destroy_event,
                                    on_any_stream<record_event>,
                                    on_any_stream<reset_event>,
                                    on_any_stream<wait_for_event>,
                                    synchronize_event,
                                    query_event,
                                    time_events};
  return kSteps;
}

}  // namespace fuzz
