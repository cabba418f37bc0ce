#include <mutex>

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

  std::shared_ptr<Marker> latest_record() {
    const std::scoped_lock lock(mutex);
    return latest;
  }

  const uint32_t flags;
  std::mutex mutex;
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

Status find_waitable(aclrtEvent event_handle, aclrtStream stream_handle, Event*& event,
                     Stream*& stream) {
  TRY(find_event("event", event_handle, event));
  TRY(find_stream(stream_handle, stream));
  if (event->flags == kPlain || (event->flags & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL)) != 0)
    return kOk;
  return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
              "event has flags {}, but needs ACL_EVENT_SYNC or ACL_EVENT_EXTERNAL", event->flags);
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

aclError aclrtDestroyEvent(aclrtEvent event) {
  TRY(require_argument("event", event));
  return take_handle<Event>(event) ? kOk : dead_event("event", event);
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  Event* found = nullptr;
  Stream* queue = nullptr;
  TRY(find_event("event", event, found));
  TRY(find_stream(stream, queue));

  const std::scoped_lock lock(found->mutex);
  auto marker = found->awaited ? found->awaited : std::make_shared<Marker>();
  if (settings().strict) {
    queue->enqueue({.name = __func__, .marks = marker});
  } else {
    marker->reached = std::chrono::steady_clock::now();
  }
  found->latest = std::move(marker);
  found->awaited.reset();
  return kOk;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  Event* found = nullptr;
  Stream* queue = nullptr;
  TRY(find_waitable(event, stream, found, queue));

  const std::scoped_lock lock(found->mutex);
  if (!found->latest && found->flags == kPlain) {
    return fail(ACL_ERROR_RT_PARAM_INVALID,
                "event was never recorded, so there is nothing to wait for");
  }
  if (!settings().strict) return kOk;
  if (!found->latest && !found->awaited) found->awaited = std::make_shared<Marker>();
  queue->enqueue({.name = __func__, .awaited = found->latest ? found->latest : found->awaited});
  return kOk;
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  Event* found = nullptr;
  Stream* queue = nullptr;
  TRY(find_waitable(event, stream, found, queue));
  const std::scoped_lock lock(found->mutex);
  found->latest.reset();
  return kOk;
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
