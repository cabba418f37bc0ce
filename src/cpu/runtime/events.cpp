#include "cpu/runtime/events.h"

#include "cpu/runtime/contexts.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

constexpr uint32_t kPlain = 0;

Status dead_event(const char* name, aclrtEvent handle) {
  return fail(ACL_ERROR_RT_INVALID_HANDLE, "{} {} is not a live event: {}", name, handle,
              kDeadHandle);
}

Status find_on_stream(aclrtEvent handle, aclrtStream stream, Event*& event) {
  TRY(find_event("event", handle, event));
  return require_live_stream(stream);
}

Status create_event(aclrtEvent* event, uint32_t flags) {
  *event = make_handle(std::make_unique<Event>(flags));
  return kOk;
}

}  // namespace

Status find_event(const char* name, aclrtEvent handle, Event*& event) {
  TRY(require_argument(name, handle));
  event = find_handle<Event>(handle);
  return event != nullptr ? kOk : dead_event(name, handle);
}

Status require_resettable(const Event& event) {
  if (event.flags == kPlain || (event.flags & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL)) != 0)
    return kOk;
  return fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
              "event has flags {}, but needs ACL_EVENT_SYNC or ACL_EVENT_EXTERNAL", event.flags);
}

Status require_waitable(const Event& event, bool is_recorded) {
  TRY(require_resettable(event));
  if (is_recorded || event.flags != kPlain) return kOk;
  return fail(ACL_ERROR_RT_PARAM_INVALID,
              "event was never recorded, so there is nothing to wait for");
}

Status require_both_recorded(bool start_is_recorded, bool end_is_recorded) {
  if (start_is_recorded && end_is_recorded) return kOk;
  return fail(ACL_ERROR_RT_INTERNAL_ERROR, "{} was never recorded",
              start_is_recorded ? "endEvent" : "startEvent");
}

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
  Event* found = nullptr;
  TRY(find_on_stream(event, stream, found));
  found->recorded = std::chrono::steady_clock::now();
  return kOk;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  Event* found = nullptr;
  TRY(find_on_stream(event, stream, found));
  return require_waitable(*found, found->is_recorded());
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  Event* found = nullptr;
  TRY(find_on_stream(event, stream, found));
  TRY(require_resettable(*found));
  found->recorded = Time();
  return kOk;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  Event* found = nullptr;
  return find_event("event", event, found);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  TRY(require_argument("status", status));
  Event* found = nullptr;
  TRY(find_event("event", event, found));
  *status = found->is_recorded() ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                 : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  return kOk;
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  TRY(require_argument("ms", ms));
  TRY(require_argument("endEvent", endEvent));
  Event* start = nullptr;
  Event* end = nullptr;
  TRY(find_event("startEvent", startEvent, start));
  TRY(find_event("endEvent", endEvent, end));
  TRY(require_both_recorded(start->is_recorded(), end->is_recorded()));
  *ms = milliseconds_between(start->recorded, end->recorded);
  return kOk;
}

}  // namespace openaclnn::cpu
