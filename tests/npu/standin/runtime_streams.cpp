// libacl_rt.so: streams and events.
#include <acl/acl.h>

#include <chrono>
#include <optional>

#include "device.h"
#include "ledger.h"

using namespace standin;

namespace {

using Clock = std::chrono::steady_clock;

// One recording of an event. Queued tasks share it, so the event may be destroyed before them.
struct Mark {
  std::weak_ptr<Stream> stream;
  uint64_t position = 0;
  std::optional<Clock::time_point> reached;

  void await() const {
    if (const auto live = stream.lock()) live->run_until(position);
  }
};

struct Event {
  bool waitable = true;
  std::shared_ptr<Mark> mark;
};

int find_event(aclrtEvent handle, Event*& event) {
  if (!is_live(Kind::event, handle)) return refuse(ACL_ERROR_RT_INVALID_HANDLE, "not an event");
  event = static_cast<Event*>(handle);
  return ACL_SUCCESS;
}

int find_waitable(aclrtEvent event_handle, aclrtStream stream_handle, Event*& event,
                  Stream*& stream) {
  STANDIN_TRY(find_event(event_handle, event));
  STANDIN_TRY(find_own_stream(stream_handle, stream));
  return event->waitable ? 0 : refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "not a SYNC event");
}

int create_stream(aclrtStream* handle) {
  const auto held = lock();
  STANDIN_TRY(require_context());
  Context* context = current_context();
  *handle = context->streams.emplace_back(std::make_shared<Stream>(context)).get();
  remember(Kind::stream, *handle);
  return ACL_SUCCESS;
}

int create_event(aclrtEvent* handle, bool waitable) {
  STANDIN_TRY(require_context());
  *handle = new Event{waitable, nullptr};
  remember(Kind::event, *handle);
  return ACL_SUCCESS;
}

int synchronize(aclrtStream handle) {
  const auto held = lock();
  Stream* stream = nullptr;
  STANDIN_TRY(find_stream(handle, stream));
  return stream->synchronize();
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
  STANDIN_ENTER(stream, ACL_ERROR_INVALID_PARAM);
  return create_stream(stream);
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/,
                                     uint32_t /*flag*/) {
  STANDIN_ENTER(stream, ACL_ERROR_INVALID_PARAM);
  return create_stream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  if (stream == nullptr) return refuse(ACL_ERROR_INVALID_PARAM, "the stream is NULL");
  const auto held = lock();
  Stream* found = nullptr;
  STANDIN_TRY(find_own_stream(stream, found));
  found->run_until(found->queued());
  forget(Kind::stream, found);
  std::erase_if(current_context()->streams, [&](const auto& each) { return each.get() == found; });
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  STANDIN_MAY_FAIL();
  return synchronize(stream);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  STANDIN_ENTER(timeout == -1 || timeout > 0, ACL_ERROR_RT_PARAM_INVALID);
  return synchronize(stream);
}

// The two queries answer first and then let the work run, so that polling ends.
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  STANDIN_ENTER(status, ACL_ERROR_INVALID_PARAM);
  const auto held = lock();
  Stream* found = nullptr;
  STANDIN_TRY(find_stream(stream, found));
  *status = found->idle() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
  found->run_until(found->queued());
  return ACL_SUCCESS;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  STANDIN_ENTER(event && status, ACL_ERROR_INVALID_PARAM);
  const auto held = lock();
  Event* found = nullptr;
  STANDIN_TRY(find_event(event, found));
  *status = found->mark && found->mark->reached ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                                : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  if (found->mark) found->mark->await();
  return ACL_SUCCESS;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  STANDIN_ENTER(event, ACL_ERROR_INVALID_PARAM);
  const auto held = lock();
  Event* awaited = nullptr;
  Stream* waiting = nullptr;
  STANDIN_TRY(find_waitable(event, stream, awaited, waiting));
  if (!awaited->mark) return refuse(ACL_ERROR_RT_PARAM_INVALID, "the event was never recorded");
  waiting->enqueue([mark = awaited->mark] { mark->await(); });
  return ACL_SUCCESS;
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  STANDIN_ENTER(event, ACL_ERROR_INVALID_PARAM);
  return create_event(event, true);
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  STANDIN_ENTER(event, ACL_ERROR_INVALID_PARAM);
  if (flag == 0 || flag > 0x3F) return refuse(ACL_ERROR_RT_PARAM_INVALID, "unknown event flags");
  return create_event(event, (flag & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL)) != 0);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  if (event == nullptr) return refuse(ACL_ERROR_INVALID_PARAM, "the event is NULL");
  const auto held = lock();
  Event* found = nullptr;
  STANDIN_TRY(find_event(event, found));
  forget(Kind::event, found);
  delete found;
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  STANDIN_ENTER(event, ACL_ERROR_INVALID_PARAM);
  const auto held = lock();
  Event* recorded = nullptr;
  Stream* recording = nullptr;
  STANDIN_TRY(find_event(event, recorded));
  STANDIN_TRY(find_own_stream(stream, recording));
  const auto mark = std::make_shared<Mark>();
  recording->enqueue([mark] { mark->reached = Clock::now(); });
  mark->stream = recording->weak_from_this();
  mark->position = recording->queued();
  recorded->mark = mark;
  return ACL_SUCCESS;
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  STANDIN_ENTER(event, ACL_ERROR_INVALID_PARAM);
  const auto held = lock();
  Event* found = nullptr;
  Stream* resetting = nullptr;
  STANDIN_TRY(find_waitable(event, stream, found, resetting));
  found->mark = nullptr;
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  STANDIN_ENTER(event, ACL_ERROR_INVALID_PARAM);
  const auto held = lock();
  Event* found = nullptr;
  STANDIN_TRY(find_event(event, found));
  if (found->mark) found->mark->await();
  return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  STANDIN_ENTER(ms && startEvent && endEvent, ACL_ERROR_INVALID_PARAM);
  const auto held = lock();
  Event* start = nullptr;
  Event* end = nullptr;
  STANDIN_TRY(find_event(startEvent, start));
  STANDIN_TRY(find_event(endEvent, end));
  if (!start->mark || !end->mark) return refuse(ACL_ERROR_RT_INTERNAL_ERROR, "never recorded");
  const auto from = start->mark->reached;
  const auto to = end->mark->reached;
  if (!from || !to) return refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "no timestamp yet");
  *ms = std::chrono::duration<float, std::milli>(*to - *from).count();
  return ACL_SUCCESS;
}
