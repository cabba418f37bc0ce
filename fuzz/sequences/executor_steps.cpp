// Descriptors, planning, rebinding and launching.

#include <algorithm>

#include "model/handles.h"
#include "model/trial.h"
#include "sequences/world.h"

namespace fuzz {
namespace {

using model::Call;
using model::Handle;
using model::Operator;
using model::Parameter;
using model::Tensor;
using model::Wide;
using ExecutorPick = Pick<aclOpExecutor*, Executor>;

// Those whose results the model works out without a call of the library, which would use a stream.
const Operator& choose_operator(World& w) {
  static const std::vector<const Operator*> kChoices = model::operators_in("pages");
  return *w.choices.among(kChoices);
}

Arguments create_descriptors(World& w, const Call& call) {
  Arguments arguments = {call, {}};
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    Members members;
    for (const Tensor& tensor : call.arguments[i].tensors) {
      members.push_back(w.descriptors.tensors.add(create_tensor(tensor, false), tensor).handle);
    }
    void* handle = members.empty() ? nullptr : members[0];
    if (call.parameter(i).is_list()) handle = w.descriptors.create_list(members);
    arguments.handles.push_back(handle);
  }
  return arguments;
}

// Makes the memory and descriptors of a valid call. It has integers only: the payload of a
// computed NaN is free, and later work could read it as something else.
void prepare(World& w) {
  if (w.current_context == nullptr) return;
  static constexpr aclDataType kTypes[] = {ACL_INT32};
  const Operator& op = choose_operator(w);
  const std::vector<model::Block>& blocks = w.arena.memory().blocks;
  const size_t old_blocks = blocks.size();
  const Call call = generate_call({&op, 6, kTypes}, w.choices, w.arena);
  for (size_t i = old_blocks; i < blocks.size(); ++i) World::upload(blocks[i]);
  w.prepared.push_back(create_descriptors(w, call));
}

template <typename Entry>
Handle state_of(const Entry& entry) {
  return entry.is_null() ? Handle::null : entry.is_bad() ? Handle::destroyed : Handle::live;
}

// What phase one should see behind `handle` now. Adds the descriptors to `origins`.
model::Argument read_argument(World& w, void* handle, bool is_list, Members& origins) {
  model::Argument argument;
  Members members = {static_cast<aclTensor*>(handle)};
  if (is_list) {
    const auto list = w.descriptors.lists.find(handle);
    argument.handle = state_of(list);
    members = list.object == nullptr ? Members{} : *list.object;
  }
  for (aclTensor* member : members) {
    const auto tensor = w.descriptors.tensors.find(member);
    argument.tensors.push_back(tensor.object == nullptr ? Tensor{} : *tensor.object);
    argument.tensors.back().handle = state_of(tensor);
    origins.push_back(member);
  }
  return argument;
}

ExecutorPick plan_with(World& w, Arguments arguments) {
  auto& [call, handles] = arguments;
  Members origins;
  std::vector<aclTensorList*> lists;
  for (size_t i = 0; i < handles.size(); ++i) {
    if (!call.parameter(i).holds_tensors()) continue;
    const bool is_list = call.parameter(i).is_list();
    if (is_list) lists.push_back(static_cast<aclTensorList*>(handles[i]));
    call.arguments[i] = read_argument(w, handles[i], is_list, origins);
  }
  uint64_t workspace_size = w.strict ? 0 : 1;
  const Refusals expected = plan_refusals(call, w.arena.memory(), {.strict = w.strict});
  aclOpExecutor* executor = require_plan(call, handles, expected, workspace_size);
  if (executor == nullptr) return {};
  model::require((workspace_size > 0) == w.strict, "only strict mode asks for a workspace");
  return w.executors.add(executor, {call, origins, lists, workspace_size});
}

void plan(World& w) {
  if (w.prepared.empty()) return;
  Arguments arguments = w.choices.one_in(2) ? w.choices.among(w.prepared) : w.prepared.back();
  for (size_t i = 0; i < arguments.handles.size(); ++i) {
    const Parameter& parameter = arguments.call.parameter(i);
    if (!parameter.holds_tensors() || !w.choices.one_in(8)) continue;
    arguments.handles[i] = parameter.is_list()
                               ? static_cast<void*>(w.descriptors.lists.pick(w.choices).handle)
                               : w.descriptors.tensors.pick(w.choices).handle;
  }
  plan_with(w, std::move(arguments));
}

Accesses accesses_of(const Call& call) {
  Accesses accesses;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    for (const Tensor& tensor : call.arguments[i].tensors) {
      if (count(tensor) == 0) continue;
      Access& access = accesses.emplace_back(Access{{}, call.parameter(i).is_output()});
      const int size = model::size_of(tensor.dtype);
      for (const int64_t position : positions(tensor)) {
        const Wide start = tensor.data + Wide{position} * size;
        access.bytes.push_back({start, start + size});
      }
    }
  }
  return accesses;
}

struct Workspace {
  uintptr_t address = 0;
  uint64_t size = 0;
};

// Mostly the one that the stream keeps.
Workspace choose_workspace(World& w, const StreamPick& stream, uint64_t needed) {
  constexpr size_t kRoomy = 512;
  if (needed == 0 || w.current_context == nullptr || stream.object == nullptr) return {0, needed};
  if (w.choices.one_in(16)) return {w.pick_address(), needed + w.choices.among({0U, 1U})};
  uintptr_t& kept = (*stream.object)->workspace;
  if (w.arena.memory().find(kept) == nullptr) {
    model::Block& block = w.arena.allocate(kRoomy);
    w.fill_with_noise(block);
    kept = block.address;
  }
  return {kept,
          w.choices.one_in(32) ? w.choices.among<uint64_t>({needed - 1, kRoomy + 1}) : needed};
}

void add_strict_rules(World& w, const Executor& executor, const Workspace& workspace, Task& task,
                      Refusals& refusals) {
  const auto is_dead = [](const auto& pool) {
    return [&pool](const void* handle) { return pool.find(handle).is_bad(); };
  };
  const Wide start = workspace.address;
  const model::Block* block = w.arena.memory().find({start, start + workspace.size});
  const model::Interval used = {start, start + executor.workspace_size};
  refusals.when(workspace.address == 0, ACLNN_ERR_PARAM_NULLPTR)
      .when(workspace.size < executor.workspace_size, ACLNN_ERR_PARAM_INVALID)
      .when(block == nullptr || block->space != model::Space::device, ACLNN_ERR_PARAM_INVALID)
      .when(model::any(task.accesses, [&](const Access& a) { return meet(a.bytes, {used}); }),
            ACLNN_ERR_PARAM_INVALID)
      .when(model::any(executor.origins, is_dead(w.descriptors.tensors)), ACLNN_ERR_PARAM_INVALID)
      .when(model::any(executor.lists, is_dead(w.descriptors.lists)), ACLNN_ERR_PARAM_INVALID);
  task.accesses.push_back({{used}, true});
  task.run = [run = task.run, used, &memory = w.arena.memory()] {
    std::ranges::fill(memory.bytes(used), 0xff);
    return run();
  };
}

void launch_with(World& w, const ExecutorPick& executor, const Operator& op,
                 const StreamPick& stream) {
  const bool is_own = executor.object != nullptr && executor.object->call.op == &op;
  Refusals refusals = w.on_stream(stream, ACLNN_ERR_PARAM_INVALID)
                          .when(executor.is_null(), ACLNN_ERR_PARAM_NULLPTR)
                          .when(!executor.is_null() && !is_own, ACLNN_ERR_PARAM_INVALID);
  Task task = {std::string(op.name)};
  Workspace workspace;
  if (is_own) {
    workspace = choose_workspace(w, stream, executor.object->workspace_size);
    const Call& call = executor.object->call;
    model::Memory& memory = w.arena.memory();
    const aclnnStatus status = address_status(call, memory, {.strict = w.strict});
    if (refusals.when(status != 0, status).none()) {
      if (!is_safe_to_run(call, memory)) return;
      task.accesses = accesses_of(call);
    }
    task.run = [call, &memory] { return behaviour_of(*call.op).run(call, memory).value_or(0); };
    if (w.strict) add_strict_rules(w, *executor.object, workspace, task, refusals);
    if (!executor.object->repeatable) w.executors.kill(executor.handle);
  }
  const aclnnStatus status = op.launch(reinterpret_cast<void*>(workspace.address), workspace.size,
                                       executor.handle, stream.handle);
  w.require_queued(status, refusals, stream, std::move(task), ACLNN_ERR_PARAM_INVALID);
}

void launch(World& w) {
  const ExecutorPick executor = w.executors.pick(w.choices);
  const bool any_op = executor.object == nullptr || w.choices.one_in(16);
  const Operator& op = any_op ? choose_operator(w) : *executor.object->call.op;
  launch_with(w, executor, op, w.pick_stream());
}

void prepare_and_plan(World& w) {
  prepare(w);
  plan(w);
}

void plan_and_launch(World& w) {
  plan(w);
  launch(w);
}

template <typename Entry>
Refusals unless_live(const Entry& entry, Refusals refusals = {}) {
  return refusals.when(entry.is_null(), ACLNN_ERR_INNER_NULLPTR)
      .when(entry.is_bad(), ACLNN_ERR_PARAM_INVALID);
}

void make_repeatable(World& w) {
  const ExecutorPick executor = w.executors.pick(w.choices);
  if (CHECKED_CALL(unless_live(executor), aclSetAclOpExecutorRepeatable, executor.handle)) {
    executor.object->repeatable = true;
  }
}

void destroy_executor(World& w) {
  const ExecutorPick executor = w.executors.pick(w.choices);
  CHECKED_CALL(unless_live(executor), aclDestroyAclOpExecutor, executor.handle);
  w.executors.kill(executor.handle);
}

// The address setters, by the parameters that their indices count.
struct Setters {
  const char* name;
  bool counts_inputs;
  bool counts_outputs;
  decltype(&aclSetTensorAddr) plain[2];
  decltype(&aclSetDynamicTensorAddr) dynamic[2];
};

constexpr Setters kSetters[] = {
    {"TensorAddr",
     true,
     true,
     {aclSetTensorAddr, AclSetTensorAddr},
     {aclSetDynamicTensorAddr, AclSetDynamicTensorAddr}},
    {"InputTensorAddr",
     true,
     false,
     {aclSetInputTensorAddr, AclSetInputTensorAddr},
     {aclSetDynamicInputTensorAddr, AclSetDynamicInputTensorAddr}},
    {"OutputTensorAddr",
     false,
     true,
     {aclSetOutputTensorAddr, AclSetOutputTensorAddr},
     {aclSetDynamicOutputTensorAddr, AclSetDynamicOutputTensorAddr}},
};

// The operands of one parameter that a setter counts.
struct Slots {
  bool is_list;
  std::vector<Tensor*> operands;
};

std::vector<Slots> slots_of(const ExecutorPick& executor, const Setters& setters) {
  std::vector<Slots> result;
  if (executor.object == nullptr) return result;
  Call& call = executor.object->call;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = call.parameter(i);
    if (!parameter.holds_tensors()) continue;
    if ((parameter.is_input() && setters.counts_inputs) ||
        (parameter.is_output() && setters.counts_outputs)) {
      Slots& slots = result.emplace_back(Slots{parameter.is_list(), {}});
      for (Tensor& tensor : call.arguments[i].tensors) slots.operands.push_back(&tensor);
    }
  }
  return result;
}

void rebind_in_model(Executor& executor, Tensor* slot, const Pick<aclTensor*, Tensor>& descriptor,
                     uintptr_t address) {
  descriptor.object->data = address;
  if (std::ranges::count(executor.origins, descriptor.handle) == 0) slot->data = address;
  const std::vector<Tensor*> operands = executor.call.operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    if (executor.origins[i] == descriptor.handle) operands[i]->data = address;
  }
}

size_t choose_index(World& w) {
  return w.choices.one_in(32) ? SIZE_MAX : w.choices.below(w.choices.one_in(2) ? 8 : 2);
}

void rebind(World& w) {
  const ExecutorPick executor = w.executors.pick(w.choices);
  const Setters& setters = w.choices.among(kSetters);
  const auto tensor = w.descriptors.tensors.pick(w.choices);
  const size_t index = choose_index(w);
  const uintptr_t address = w.pick_address();
  std::vector<Tensor*> flat;
  for (const Slots& slots : slots_of(executor, setters)) {
    flat.insert(flat.end(), slots.operands.begin(), slots.operands.end());
  }
  const aclnnStatus status = w.choices.among(setters.plain)(executor.handle, index, tensor.handle,
                                                            reinterpret_cast<void*>(address));
  if (unless_live(tensor, unless_live(executor))
          .when(executor.object != nullptr && index >= flat.size(), ACLNN_ERR_PARAM_INVALID)
          .require(std::string("clSet") + setters.name, status)) {
    rebind_in_model(*executor.object, flat[index], tensor, address);
  }
}

void rebind_member(World& w) {
  const ExecutorPick executor = w.executors.pick(w.choices);
  const Setters& setters = w.choices.among(kSetters);
  const auto list = w.descriptors.lists.pick(w.choices);
  const size_t parameter = choose_index(w);
  const size_t index = choose_index(w);
  const uintptr_t address = w.pick_address();
  const std::vector<Slots> slots = slots_of(executor, setters);
  const bool has_slot = parameter < slots.size() && slots[parameter].is_list &&
                        index < slots[parameter].operands.size();
  const bool has_member = list.object != nullptr && index < list.object->size();
  const auto tensor = w.descriptors.tensors.find(has_member ? (*list.object)[index] : nullptr);

  Refusals refusals = unless_live(list, unless_live(executor))
                          .when(executor.object != nullptr && !has_slot, ACLNN_ERR_PARAM_INVALID)
                          .when(list.object != nullptr && !has_member, ACLNN_ERR_PARAM_INVALID);
  if (has_member) refusals = unless_live(tensor, refusals);
  const aclnnStatus status = w.choices.among(setters.dynamic)(
      executor.handle, parameter, index, list.handle, reinterpret_cast<void*>(address));
  if (refusals.require(std::string("clSetDynamic") + setters.name, status)) {
    rebind_in_model(*executor.object, slots[parameter].operands[index], tensor, address);
  }
}

void change_descriptor(World& w) {
  Descriptors& descriptors = w.descriptors;
  switch (w.choices.below(4)) {
    case 0: {
      void* address = reinterpret_cast<void*>(w.pick_address());
      return descriptors.set_address(descriptors.tensors.pick(w.choices).handle, address);
    }
    case 1:
      return descriptors.create_any_list(w.choices);
    case 2:
      return descriptors.destroy_tensor(descriptors.tensors.pick(w.choices).handle);
    default:
      return descriptors.destroy_list(descriptors.lists.pick(w.choices).handle);
  }
}

}  // namespace

void call_operator(World& w, const Call& call, const StreamPick& stream) {
  const ExecutorPick executor = plan_with(w, create_descriptors(w, call));
  if (executor.object != nullptr) launch_with(w, executor, *call.op, stream);
}

std::span<const Step> executor_steps() {
  static constexpr Step kSteps[] = {prepare_and_plan, plan,   plan_and_launch, launch,
                                    make_repeatable,  rebind, rebind_member,   destroy_executor,
                                    change_descriptor};
  return kSteps;
}

}  // namespace fuzz
