// Creates, plans, rebinds, launches, synchronises, frees and destroys in any order, with live and
// dead handles, on eager streams and in strict mode. After each step all memory is compared.

#include "sequences/world.h"
#include "support/environment.h"
#include "support/target.h"

namespace fuzz {
namespace {

using model::require_status;
using model::Space;

constexpr int kMostSteps = 64;

void begin(World& w) {
  require_status("aclrtSetDevice", aclrtSetDevice(0), 0);
  require_status("aclrtGetCurrentContext", aclrtGetCurrentContext(&w.default_context), 0);
  w.contexts.add(w.default_context, &w.queues.create(w.default_context));
  w.current_context = w.default_context;
  w.device_uses = 1;
  w.device_was_set = true;
  // With something to work on from the start, short inputs reach the rules that relate calls.
  for (const uint32_t flags : {0U, ACL_EVENT_SYNC}) {
    aclrtStream stream = nullptr;
    require_status("aclrtCreateStream", aclrtCreateStream(&stream), 0);
    w.streams.add(stream, &w.queues.create(w.default_context));
    aclrtEvent event = nullptr;
    require_status("aclrtCreateEvent",
                   flags == 0 ? aclrtCreateEvent(&event) : aclrtCreateEventWithFlag(&event, flags),
                   0);
    w.events.add(event, {flags});
  }
  for (const Space space : {Space::host, Space::pinned, Space::device}) {
    w.fill_with_noise(w.arena.allocate(64, space));
  }
}

// Reads device memory directly, since aclrtMemcpy would refuse to look under queued work.
void require_contents(const model::Memory& memory) {
  for (const model::Block& block : memory.blocks) {
    const std::string difference = memory.difference(
        block, {static_cast<const uint8_t*>(block.pointer()), block.bytes.size()});
    if (!difference.empty()) throw model::Mismatch(difference);
  }
}

void require_drained(World& w, const char* name, int32_t status, Queue* queue) {
  w.queues.drain(*queue);
  require_wait(name, status, {&queue, 1});
}

// Everything that is live must still work, and release cleanly.
void end(World& w) {
  require_status("aclrtSetDevice", aclrtSetDevice(0), 0);
  for (const auto& [stream, queue] : w.streams.live()) {
    require_drained(w, "aclrtDestroyStream", aclrtDestroyStream(stream), *queue);
  }
  for (const auto& [context, queue] : w.contexts.live()) {
    require_status("aclrtSetCurrentContext", aclrtSetCurrentContext(context), 0);
    require_drained(w, "aclrtSynchronizeStream", aclrtSynchronizeStream(nullptr), *queue);
    if (context == w.default_context) continue;
    require_status("aclrtDestroyContext", aclrtDestroyContext(context), 0);
  }
  require_contents(w.arena.memory());
  for (const auto& event : w.events.live()) {
    require_status("aclrtDestroyEvent", aclrtDestroyEvent(event.handle), 0);
  }
  for (const auto& executor : w.executors.live()) {
    require_status("aclDestroyAclOpExecutor", aclDestroyAclOpExecutor(executor.handle), 0);
  }
  release_virtual_memory(w);
  w.descriptors.destroy_all();
  require_status("aclrtResetDeviceForce", aclrtResetDeviceForce(0), 0);
}

}  // namespace

bool try_input(model::Choices& choices) {
  const bool strict = choices.one_in(2);
  const Environment environment({strict ? "OPENACLNN_STRICT=1" : "OPENACLNN_STRICT=0"});
  World w(choices, strict);
  begin(w);
  for (int step = 0; step < kMostSteps && !choices.exhausted(); ++step) {
    const std::span<const Step> steps =
        choices.among({executor_steps(), executor_steps(), executor_steps(), stream_steps(),
                       stream_steps(), memory_steps(), memory_steps(), device_steps()});
    choices.among(steps)(w);
    require_contents(w.arena.memory());
  }
  end(w);
  return false;
}

}  // namespace fuzz
