// Devices, contexts and their options.

#include "model/extremes.h"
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

void ask_about_devices(World& w) {
  const int32_t device = choose_device(w);
  const int32_t peer = choose_device(w);
  int32_t answer = -1;
  int32_t* output = w.or_null(&answer);
  uint32_t flags = 1;
  uint32_t* flags_output = w.or_null(&flags);
  Refusals refusals = unless_device(device).when(output == nullptr, ACL_ERROR_INVALID_PARAM);
  if (CHECKED_CALL(refusals, aclrtGetPrimaryCtxState, device, flags_output, output)) {
    require(answer == (!w.strict || w.device_uses > 0) && (flags_output == nullptr || flags == 0),
            "the default context is active while the device is set");
  }
  refusals.when(peer != 0, ACL_ERROR_RT_INVALID_DEVICEID);
  if (CHECKED_CALL(refusals, aclrtDeviceCanAccessPeer, output, device, peer))
    require(answer == 0, "no device is its own peer");
  CHECKED_CALL(unless_device(1), aclrtDeviceEnablePeerAccess, peer, 0);
}

void set_options(World& w) {
  const auto mode = choose_enum<aclrtFloatOverflowMode>(w.choices, 2);
  CHECKED_CALL(
      Refusals().when(mode != ACL_RT_OVERFLOW_MODE_INFNAN, mode == ACL_RT_OVERFLOW_MODE_SATURATION
                                                               ? ACL_ERROR_FEATURE_UNSUPPORTED
                                                               : ACL_ERROR_INVALID_PARAM),
      aclrtSetDeviceSatMode, mode);
  CHECKED_CALL(Refusals(), aclrtSetOpExecuteTimeOut, w.choices.any<uint8_t>());

  const auto option = choose_enum<aclSysParamOpt>(w.choices, 3);
  const bool is_known = option == ACL_OPT_DETERMINISTIC || option == ACL_OPT_STRONG_CONSISTENCY;
  const int64_t value = choose_integer(w.choices);
  CHECKED_CALL(w.in_context().when(!is_known || value < 0, ACL_ERROR_INVALID_PARAM),
               aclrtCtxSetSysParamOpt, option, value);
  const bool is_set = CHECKED_CALL(Refusals().when(!is_known || value < 0, ACL_ERROR_INVALID_PARAM),
                                   aclrtSetSysParamOpt, option, value);
  int64_t seen = -1;
  int64_t* output = w.or_null(&seen);
  if (CHECKED_CALL(Refusals().when(!is_known || output == nullptr, ACL_ERROR_INVALID_PARAM),
                   aclrtGetSysParamOpt, option, output)) {
    require(seen == (is_set ? value : 0), "an option keeps what was set");
  }
  if (is_set) CHECKED_CALL(Refusals(), aclrtSetSysParamOpt, option, 0);
}

void get_current(World& w) {
  require_current(w, "aclrtGetCurrentContext", aclrtGetCurrentContext, w.current_context);
  require_current(w, "aclrtGetDevice", aclrtGetDevice, 0);
}

}  // namespace

std::span<const Step> device_steps() {
  static constexpr Step kSteps[] = {synchronize_device, set_device,        reset_device,
                                    create_context,     destroy_context,   set_context,
                                    get_current,        ask_about_devices, set_options};
  return kSteps;
}

}  // namespace fuzz
