#include "strict/events.h"

#include <map>

#include "core/lazy.h"
#include "strict/contexts.h"
#include "strict/functions.h"
#include "strict/streams.h"

namespace openaclnn::strict {
namespace {

using RecordPointer = std::shared_ptr<Record>;

// Waits and records pair up in the order of the host's calls.
struct Event {
  RecordPointer next_record() const {
    auto record = std::make_shared<Record>();
    record->reset = last_reset;
    return record;
  }

  const cpu::Event* plain = nullptr;
  RecordPointer latest = {};  // The last that was made, unless a reset has followed.
  RecordPointer awaited = {};  // What a wait would now be for.
  std::list<RecordPointer> owed = {};  // Those that waits have come before.
  // Only an external event is one flag on the device, which a late reset could clear again.
  Point last_reset = {};
  const char* ended_by = nullptr;
};

struct EventTables {
  std::map<aclrtEvent, Event> live;
  // Those that went with the device, although the program still has their handles.
  std::map<aclrtEvent, Event> ended;
};

EventTables& event_tables() { return lazy<EventTables>(); }

Status find_event(const char* name, aclrtEvent handle, Event*& event) {
  cpu::Event* plain = nullptr;
  TRY(cpu::find_event(name, handle, plain));
  auto& [live, ended] = event_tables();
  const auto found = live.find(handle);
  event = found != live.end() ? &found->second : &ended.at(handle);
  if (event->ended_by == nullptr) return kOk;
  return refuse_ended(ACL_ERROR_RT_INVALID_HANDLE, name, handle, event->ended_by);
}

Status find_both(aclrtEvent event_handle, Event*& event, aclrtStream stream_handle,
                 StreamPointer& stream) {
  TRY(find_event("event", event_handle, event));
  return find_stream(stream_handle, stream);
}

Status create_event(aclrtEvent* event, FunctionRef<aclError(aclrtEvent*)> create) {
  TRY(require_argument("event", event));
  aclrtEvent made = nullptr;
  TRY(create(&made));
  std::unique_ptr<void, decltype(&cpu::aclrtDestroyEvent)> owner(made, cpu::aclrtDestroyEvent);
  TRY(require_context());
  event_tables().live.emplace(made, Event{find_handle<cpu::Event>(made)});
  *event = owner.release();
  return kOk;
}

}  // namespace

void end_events(const char* call) noexcept {
  auto& [live, ended] = event_tables();
  for (auto& [handle, event] : live) event = {.plain = event.plain, .ended_by = call};
  ended.merge(live);
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return create_event(event, [](aclrtEvent* made) { return cpu::aclrtCreateEvent(made); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return create_event(event,
                      [&](aclrtEvent* made) { return cpu::aclrtCreateEventWithFlag(made, flag); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return strict::aclrtCreateEventWithFlag(event, flag);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  Event* found = nullptr;
  TRY(find_event("event", event, found));
  event_tables().live.erase(event);
  return cpu::aclrtDestroyEvent(event);
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  Event* found = nullptr;
  StreamPointer queue;
  TRY(find_both(event, found, stream, queue));
  const RecordPointer record = found->owed.empty() ? found->next_record() : found->owed.front();
  TRY(queue->enqueue({.call = __func__, .recorded = record}));
  found->latest = record;
  if (found->owed.empty()) {
    found->awaited = record;
  } else {
    found->owed.pop_front();
  }
  return kOk;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  Event* found = nullptr;
  StreamPointer queue;
  TRY(find_both(event, found, stream, queue));
  TRY(cpu::require_waitable(*found->plain, found->awaited != nullptr));
  std::list<RecordPointer> owed;
  const RecordPointer record =
      found->awaited ? found->awaited : owed.emplace_back(found->next_record());
  TRY(queue->enqueue({.call = __func__, .awaited = record}));
  found->awaited = record;
  found->owed.splice(found->owed.end(), owed);
  return kOk;
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  Event* found = nullptr;
  StreamPointer queue;
  TRY(find_both(event, found, stream, queue));
  TRY(cpu::require_resettable(*found->plain));
  if (found->plain->flags == ACL_EVENT_EXTERNAL) {
    TRY(queue->enqueue({.call = __func__}));
    found->last_reset = queue->last();
  }
  found->latest = found->awaited = nullptr;
  return kOk;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  Event* found = nullptr;
  TRY(find_event("event", event, found));
  if (!found->latest) return kOk;
  const Point point = found->latest->point;
  TRY(point.stream->finish(point.tick));
  return point.stream->take_failure();
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  TRY(require_argument("status", status));
  Event* found = nullptr;
  TRY(find_event("event", event, found));
  const Record* record = found->latest.get();
  *status = record != nullptr && record->point.stream->poll(__func__, record->point.tick)
                ? ACL_EVENT_RECORDED_STATUS_COMPLETE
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
  TRY(cpu::require_both_recorded(start->latest != nullptr, end->latest != nullptr));
  const auto from = start->latest->reached;
  const auto to = end->latest->reached;
  if (!from || !to) {
    return fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} is not reached yet; synchronise it first",
                from ? "endEvent" : "startEvent");
  }
  *ms = cpu::milliseconds_between(*from, *to);
  return kOk;
}

}  // namespace openaclnn::strict
