// Devices and contexts.

#include "sequences/world.h"

namespace fuzz {
namespace {

using model::require;

int32_t choose_device(World& w) { return w.choices.one_in(8) ? w.choices.any<int32_t>() : 0; }

Refusals unless_device(int32_t device) {
  return Refusals().when(device != 0, ACL_ERROR_RT_INVALID_DEVICEID);
}

std::vector<Queue*> queues_of(World& w, aclrtContext context) {
  std::vector<Queue*> found;
  for (Queue& queue : w.timeline.queues()) {
    if (queue.context == context) found.push_back(&queue);
  }
  return found;
}

void close_device(World& w) {
  for (const auto& event : w.events.live()) w.events.kill(event.handle);
  for (const auto& physical : w.physical.live()) w.physical.kill(physical.handle);
  w.reservations.clear();
  std::erase_if(w.arena.memory().blocks, [&](const model::Block& block) {
    if (block.space != model::Space::host) w.freed.push_back(block.address);
    return block.space != model::Space::host;
  });
}

// Only in strict mode does anything end with it. Otherwise a thread falls back on the default one.
void end_context(World& w, const char* name, aclError status, aclrtContext context) {
  w.require_wait(name, status, queues_of(w, context));
  if (w.current_context == context) w.current_context = w.strict ? nullptr : w.default_context;
  if (!w.strict) return;
  for (const auto& stream : w.streams.live()) {
    if ((*stream.object)->context == context) w.streams.kill(stream.handle);
  }
  if (w.open_contexts().empty()) close_device(w);
}

void set_device(World& w) {
  const int32_t device = choose_device(w);
  if (!CHECKED_CALL(unless_device(device), aclrtSetDevice, device)) return;
  ++w.device_uses;
  w.device_was_set = true;
  w.current_context = w.default_context;
}

void reset_device(World& w) {
  const int32_t device = choose_device(w);
  const bool force = w.choices.one_in(4);
  // It leaves the later steps little to work on.
  if (w.strict && (force || w.device_uses == 1) && !w.choices.one_in(4)) return;
  const char* name = force ? "aclrtResetDeviceForce" : "aclrtResetDevice";
  const aclError status = force ? aclrtResetDeviceForce(device) : aclrtResetDevice(device);
  const bool was_open = w.device_uses > 0;
  const bool may_reset = force || was_open || (w.device_was_set && !w.strict);
  const Refusals refusals =
      unless_device(device).when(!may_reset, ACL_ERROR_RT_CONTEXT_RELEASE_ERROR);
  if (refusals.none()) {
    w.device_uses = force ? 0 : std::max(w.device_uses - 1, 0);
    w.device_was_set &= !force;
  }
  if (!refusals.none() || !was_open || w.device_uses > 0) {
    refusals.require(name, status);
    return;
  }
  end_context(w, name, status, w.default_context);
}

void synchronize_device(World& w) {
  if (w.current_context == nullptr) {
    w.in_context().require("aclrtSynchronizeDevice", aclrtSynchronizeDevice());
  } else {
    w.require_wait("aclrtSynchronizeDevice", aclrtSynchronizeDevice(),
                   queues_of(w, w.current_context));
  }
}

void create_context(World& w) {
  aclrtContext context = nullptr;
  aclrtContext* output = w.or_null(&context);
  const int32_t device = choose_device(w);
  if (CHECKED_CALL(unless_device(device).when(output == nullptr, ACL_ERROR_INVALID_PARAM),
                   aclrtCreateContext, output, device)) {
    w.current_context = w.contexts.add(context, &w.timeline.create(context, nullptr)).handle;
  }
}

Refusals unless_live(const Pick<aclrtContext, Queue*>& context) {
  return Refusals()
      .when(context.is_null(), ACL_ERROR_INVALID_PARAM)
      .when(context.is_bad(), ACL_ERROR_RT_PARAM_INVALID);
}

void destroy_context(World& w) {
  const auto context = w.contexts.pick(w.choices);
  const Refusals refusals =
      unless_live(context).when(context.handle == w.default_context, ACL_ERROR_RT_CONTEXT_NULL);
  if (!refusals.none()) {
    CHECKED_CALL(refusals, aclrtDestroyContext, context.handle);
  } else {
    w.contexts.kill(context.handle);
    end_context(w, "aclrtDestroyContext", aclrtDestroyContext(context.handle), context.handle);
  }
}

void set_context(World& w) {
  const auto context = w.contexts.pick(w.choices);
  const bool is_released = w.strict && context.handle == w.default_context && w.device_uses == 0;
  if (CHECKED_CALL(unless_live(context).when(is_released, ACL_ERROR_RT_PARAM_INVALID),
                   aclrtSetCurrentContext, context.handle)) {
    w.current_context = context.handle;
  }
}

// Calls a getter that needs a context.
template <typename T>
void require_current(World& w, const char* name, aclError (*get)(T*), T expected) {
  T value{};
  T* output = w.or_null(&value);
  if (w.in_context().when(output == nullptr, ACL_ERROR_INVALID_PARAM).require(name, get(output))) {
    require(value == expected, std::string(name) + " gives the current one");
  }
}

void get_current(World& w) {
  require_current(w, "aclrtGetCurrentContext", aclrtGetCurrentContext, w.current_context);
  require_current(w, "aclrtGetDevice", aclrtGetDevice, 0);
}

}  // namespace

std::span<const Step> device_steps() {
  static constexpr Step kSteps[] = {synchronize_device, set_device,  reset_device, create_context,
                                    destroy_context,    set_context, get_current};
  return kSteps;
}

}  // namespace fuzz
