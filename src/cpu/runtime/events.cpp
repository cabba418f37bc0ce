#include <mutex>

#include "core/locks.h"
#include "core/settings.h"
#include "cpu/runtime/contexts.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

// The flags of an event from aclrtCreateEvent, which no other event can have.
constexpr uint32_t kPlain = 0;

struct Event {
  static constexpr HandleKind kKind = HandleKind::event;

  explicit Event(uint32_t event_flags) : flags(event_flags) {}

  std::shared_ptr<Marker> latest_record() const {
    const std::scoped_lock lock(locks.events);
    return latest;
  }

  const uint32_t flags;
  std::shared_ptr<Marker> latest;
  std::shared_ptr<Marker> awaited;  // What the next record reaches, if a wait came before it.
};

Status dead_event(const char* name, aclrtEvent handle) {
  return fail(ACL_ERROR_RT_INVALID_HANDLE, "{} {} is not a live event: {}", name, handle,
              kDeadHandle);
}

Status find_event(const char* name, aclrtEvent handle, Event*& event) {
  TRY(require_argument(name, handle));
  event = find_handle<Event>(handle);
  return event != nullptr ? kOk : dead_event(name, handle);
}

// Calls `act` with the event, locked, and the stream.
Status on_stream(aclrtEvent event_handle, aclrtStream stream_handle,
                 Status (*act)(Event&, Stream&)) {
  Event* event = nullptr;
  Stream* stream = nullptr;
  TRY(find_event("event", event_handle, event));
  TRY(find_stream(stream_handle, stream));
  const std::scoped_lock lock(locks.events);
  return act(*event, *stream);
}

Status require_waitable(const Event& event) {
  if (event.flags == kPlain || (event.flags & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL)) != 0)
    return kOk;
  return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
              "event has flags {}, but needs ACL_EVENT_SYNC or ACL_EVENT_EXTERNAL", event.flags);
}

Status record(Event& event, Stream& stream) {
  auto marker = event.awaited ? event.awaited : std::make_shared<Marker>();
  if (settings().strict) {
    stream.enqueue({.name = "aclrtRecordEvent", .marks = marker});
  } else {
    marker->reached = std::chrono::steady_clock::now();
  }
  event.latest = std::move(marker);
  event.awaited.reset();
  return kOk;
}

Status await(Event& event, Stream& stream) {
  TRY(require_waitable(event));
  if (!event.latest && event.flags == kPlain) {
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                "event was never recorded, so there is nothing to wait for");
  }
  if (!settings().strict) return kOk;
  if (!event.latest && !event.awaited) event.awaited = std::make_shared<Marker>();
  stream.enqueue(
      {.name = "aclrtStreamWaitEvent", .awaited = event.latest ? event.latest : event.awaited});
  return kOk;
}

Status reset(Event& event, Stream& /*stream*/) {
  TRY(require_waitable(event));
  event.latest.reset();
  return kOk;
}

Status create_event(aclrtEvent* event, uint32_t flags) {
  TRY(require_context());
  *event = make_handle(std::make_unique<Event>(flags));
  return kOk;
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) {
  TRY(require_argument("event", event));
  return create_event(event, kPlain);
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  TRY(require_argument("event", event));
  const bool combinable = flag > 0 && flag < ACL_EVENT_DEVICE_USE_ONLY;
  if (!combinable && flag != ACL_EVENT_DEVICE_USE_ONLY && flag != ACL_EVENT_EXTERNAL) {
    return fail(
        ACL_ERROR_RT_PARAM_INVALID,
        "flag is {}, but must be 1 to 15, or ACL_EVENT_DEVICE_USE_ONLY or ACL_EVENT_EXTERNAL alone",
        flag);
  }
  return create_event(event, flag);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return cpu::aclrtCreateEventWithFlag(event, flag);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  TRY(require_argument("event", event));
  return take_handle<Event>(event) ? kOk : dead_event("event", event);
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return on_stream(event, stream, record);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return on_stream(event, stream, await);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return on_stream(event, stream, reset);
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  Event* found = nullptr;
  TRY(find_event("event", event, found));
  const auto marker = found->latest_record();
  return marker ? Stream::reach(*marker, /*report=*/true) : kOk;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  TRY(require_argument("status", status));
  Event* found = nullptr;
  TRY(find_event("event", event, found));
  const auto marker = found->latest_record();
  if (marker) TRY(Stream::reach(*marker, /*report=*/false));
  *status = marker ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  return kOk;
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  TRY(require_argument("ms", ms));
  TRY(require_argument("endEvent", endEvent));
  Event* start = nullptr;
  Event* end = nullptr;
  TRY(find_event("startEvent", startEvent, start));
  TRY(find_event("endEvent", endEvent, end));

  const auto first = start->latest_record();
  const auto last = end->latest_record();
  if (!first || !last) {
    return fail(ACL_ERROR_RT_INTERNAL_ERROR, "{} was never recorded",
                first ? "endEvent" : "startEvent");
  }
  const auto from = Stream::time_of(*first);
  const auto to = Stream::time_of(*last);
  if (!from || !to) {
    return fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} is not reached yet; synchronise it first",
                from ? "endEvent" : "startEvent");
  }
  *ms = std::chrono::duration<float, std::milli>(*to - *from).count();
  return kOk;
}

}  // namespace openaclnn::cpu
