#include "sequences/sequence.h"

#include <algorithm>

#include "hooks/hooks.h"
#include "sequences/world.h"
#include "support/environment.h"

namespace fuzz {
namespace {

using model::require_status;
using model::Space;

void begin(World& w) {
  require_status("aclrtSetDevice", aclrtSetDevice(0), 0);
  require_status("aclrtGetCurrentContext", aclrtGetCurrentContext(&w.default_context), 0);
  w.contexts.add(w.default_context, &w.timeline.create(w.default_context, nullptr));
  w.current_context = w.default_context;
  w.device_uses = 1;
  w.device_was_set = true;
  // With something to work on from the start, short inputs reach the rules that relate calls.
  for (const uint32_t flags : {0U, ACL_EVENT_SYNC, ACL_EVENT_EXTERNAL}) {
    aclrtStream stream = nullptr;
    require_status("aclrtCreateStream", aclrtCreateStream(&stream), 0);
    w.streams.add(stream, &w.timeline.create(w.default_context, stream));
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

// Every byte that no unfinished work writes must be readable, and hold what the model does.
void require_contents(World& w) {
  const Bytes unsettled = w.timeline.unsettled();
  const model::Memory& memory = w.arena.memory();
  for (const model::Block& block : memory.blocks) {
    std::vector<uint8_t> actual = block.bytes;
    if (block.space == Space::device) {
      w.read_settled(block.address, actual, unsettled);
    } else {
      std::copy_n(static_cast<const uint8_t*>(block.pointer()), actual.size(), actual.begin());
    }
    const std::string difference = memory.difference(block, actual);
    if (!difference.empty()) throw model::Mismatch(difference);
  }
}

void switch_to(World& w, const void* context) {
  w.current_context = const_cast<void*>(context);
  require_status("aclrtSetCurrentContext", aclrtSetCurrentContext(w.current_context), 0);
}

// Everything that is live must still work, and release cleanly.
void end(World& w) {
  require_status("aclrtSetDevice", aclrtSetDevice(0), 0);
  ++w.device_uses;
  for (const auto& [stream, queue] : w.streams.live()) {
    if (w.strict) switch_to(w, (*queue)->context);
    w.require_wait("aclrtDestroyStream", aclrtDestroyStream(stream), {*queue});
    w.streams.kill(stream);
    w.follow_library();
  }
  for (const auto& [context, queue] : w.contexts.live()) {
    switch_to(w, context);
    w.require_wait("aclrtSynchronizeStream", aclrtSynchronizeStream(nullptr), {*queue});
    w.follow_library();
  }
  switch_to(w, w.default_context);
  require_contents(w);
  for (const auto& context : w.contexts.live()) {
    if (context.handle == w.default_context) continue;
    require_status("aclrtDestroyContext", aclrtDestroyContext(context.handle), 0);
  }
  for (const auto& event : w.events.live()) {
    require_status("aclrtDestroyEvent", aclrtDestroyEvent(event.handle), 0);
  }
  for (const auto& executor : w.executors.live()) {
    require_status("aclDestroyAclOpExecutor", aclDestroyAclOpExecutor(executor.handle), 0);
  }
  release_virtual_memory(w);
  w.descriptors.destroy_all();
}

Step choose_step(Mix mix, model::Choices& choices) {
  const std::span<const Step> racy = race_steps();
  if (mix == Mix::races && !choices.one_in(16)) return choices.among(racy);
  const std::span<const Step> steps =
      choices.among({executor_steps(), executor_steps(), executor_steps(), stream_steps(),
                     stream_steps(), memory_steps(), memory_steps(), device_steps()});
  return choices.among(steps);
}

}  // namespace

void try_sequence(Mix mix, model::Choices& choices, Tally& tally) {
  const bool strict = mix != Mix::eager;
  const Environment environment({strict ? "OPENACLNN_STRICT=1" : "OPENACLNN_STRICT=0"});
  openaclnnTestSetPatience(0);
  {
    World w(choices, strict, tally);
    begin(w);
    // A step of the races makes several calls.
    for (int left = mix == Mix::races ? 32 : 64; left > 0 && !choices.exhausted(); --left) {
      choose_step(mix, choices)(w);
      w.follow_library();
      require_contents(w);
    }
    end(w);
  }
  require_status("aclrtResetDeviceForce", aclrtResetDeviceForce(0), 0);
}

}  // namespace fuzz
