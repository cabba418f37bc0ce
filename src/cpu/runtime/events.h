// Events, and the rules for them that hold whether or not work is deferred.
#pragma once

#include <atomic>
#include <chrono>

#include "core/handles.h"
#include "core/status.h"

namespace openaclnn::cpu {

using Time = std::chrono::steady_clock::time_point;

struct Event {
  static constexpr HandleKind kKind = HandleKind::event;

  explicit Event(uint32_t event_flags) : flags(event_flags) {}

  bool is_recorded() const { return recorded.load() != Time(); }

  const uint32_t flags;  // 0 only for an event from aclrtCreateEvent.
  std::atomic<Time> recorded{};
};

Status find_event(const char* name, aclrtEvent handle, Event*& event);

Status require_resettable(const Event& event);
Status require_waitable(const Event& event, bool is_recorded);
Status require_both_recorded(bool start_is_recorded, bool end_is_recorded);

inline float milliseconds_between(Time start, Time end) {
  return std::chrono::duration<float, std::milli>(end - start).count();
}

}  // namespace openaclnn::cpu
