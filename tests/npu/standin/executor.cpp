// libnnopbase.so: executors.
#include "executor.h"

#include <acl/acl.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <utility>

#include "device.h"
#include "ledger.h"

using namespace standin;

struct aclOpExecutor {
  Call call;
  uint64_t workspace_size;
  bool from_cache;
  bool repeatable = false;
};

namespace {

std::vector<aclTensor> read(const Handles& handles) {
  std::vector<aclTensor> tensors;
  tensors.reserve(handles.size());
  for (const aclTensor* handle : handles) tensors.push_back(live(handle));
  return tensors;
}

int check_operand(const aclTensor* handle) {
  if (handle == nullptr) return refuse(ACLNN_ERR_PARAM_NULLPTR, "a tensor is NULL");
  const aclTensor& tensor = live(handle);
  if (lacks(tensor.dtype)) return refuse(ACLNN_ERR_PARAM_INVALID, "this chip lacks the data type");
  if (tensor.dims.size() > 8) return refuse(ACLNN_ERR_PARAM_INVALID, "a rank is above 8");
  if (is_contiguous(tensor) || std::ranges::min(tensor.strides) < 0) return OK;
  int64_t stored = 1;
  for (const int64_t extent : tensor.storage_dims) stored *= extent;
  if (storage_index(tensor, count_of(tensor) - 1) < stored) return OK;
  return refuse(ACLNN_ERR_PARAM_INVALID, "a view leaves its storage");
}

int require_kernels() {
  return has_lost_kernels() ? refuse(ACLNN_ERR_INNER_NULLPTR, "the kernels cannot be loaded") : OK;
}

// Whether an equal call was planned before.
bool hits_plan_cache(const Call& call) {
  static std::array<size_t, 1024> cache;
  size_t key = std::hash<std::string_view>{}(call.name);
  for (const Handles* side : {&call.inputs, &call.outputs}) {
    for (const aclTensor* tensor : *side) key = key * 31 + count_of(*tensor) * 64 + tensor->dtype;
  }
  const auto held = lock();
  return std::exchange(cache[key % cache.size()], key) == key;
}

void destroy(aclOpExecutor* executor) {
  forget(Kind::executor, executor);
  delete executor;
}

// The host's floating-point mode does not reach a device.
struct DeviceArithmetic {
  std::fenv_t host{};

  DeviceArithmetic() {
    std::fegetenv(&host);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DeviceArithmetic() { std::fesetenv(&host); }
};

aclnnStatus enqueue(const aclOpExecutor& executor, void* workspace, aclrtStream handle) {
  STANDIN_TRY(injected_failure(executor.call.name));
  if (workspace == nullptr) return refuse(ACLNN_ERR_PARAM_NULLPTR, "the workspace is NULL");
  int32_t device = 0;
  if (aclrtGetDevice(&device) != ACL_SUCCESS) return ACLNN_ERR_RUNTIME_ERROR;
  const auto held = lock();
  Stream* stream = nullptr;
  if (find_own_stream(handle, stream) != 0) return ACLNN_ERR_RUNTIME_ERROR;
  count(&Activity::launches);
  stream->enqueue([kernel = executor.call.kernel, inputs = read(executor.call.inputs),
                   outputs = read(executor.call.outputs), workspace,
                   size = executor.workspace_size] {
    const DeviceArithmetic arithmetic;
    Workspace scratch(workspace, size);
    kernel(inputs, outputs, scratch);
  });
  return OK;
}

int check_executor(const aclOpExecutor* executor) {
  if (executor == nullptr) return refuse(ACLNN_ERR_INNER_NULLPTR, "the executor is NULL");
  return is_live(Kind::executor, executor) ? OK : refuse(ACLNN_ERR_INNER, "not an executor");
}

// The index is ignored, and the descriptor is written before the executor is looked at.
aclnnStatus rebind(const aclOpExecutor* executor, const aclTensor* tensor, void* address) {
  STANDIN_ENTER(executor && tensor, ACLNN_ERR_INNER_NULLPTR);
  live(tensor).data = address;
  return check_executor(executor);
}

aclnnStatus rebind(const aclOpExecutor* executor, const aclTensorList* list, size_t position,
                   void* address) {
  if (list == nullptr) return refuse(ACLNN_ERR_INNER_NULLPTR, "the list is NULL");
  const Handles& members = live(list).members;
  if (position >= members.size()) return refuse(ACLNN_ERR_PARAM_INVALID, "no such member");
  return rebind(executor, members[position], address);
}

}  // namespace

aclnnStatus standin::plan(Call call, uint64_t* workspace_size, aclOpExecutor** executor) {
  if (!workspace_size || !executor) return refuse(ACLNN_ERR_PARAM_NULLPTR, "a result is NULL");
  if (aclrtGetSocName() == nullptr) return ACLNN_ERR_RUNTIME_ERROR;
  STANDIN_TRY(require_kernels());
  if (call.outputs.empty()) return refuse(ACLNN_ERR_PARAM_INVALID, "a list is empty");
  for (const aclTensor* input : call.inputs) STANDIN_TRY(check_operand(input));
  for (const aclTensor* output : call.outputs) STANDIN_TRY(check_operand(output));

  // Planning makes descriptors by their public name, and uses them as objects.
  const aclTensor* temporary =
      aclCreateTensor(nullptr, 0, ACL_UINT8, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr);
  if (temporary == nullptr) return ACLNN_ERR_INNER_CREATE_EXECUTOR;
  aclDestroyTensor(&live(temporary));

  const bool from_cache = hits_plan_cache(call);
  *workspace_size = Workspace::size_for(read(call.inputs));
  *executor = new aclOpExecutor{std::move(call), *workspace_size, from_cache};
  remember(Kind::executor, *executor);
  count(&Activity::plans);
  return OK;
}

aclnnStatus standin::plan_unknown(const char* name, Words arguments, uint64_t* workspace_size,
                                  aclOpExecutor** executor) {
  STANDIN_TRY(injected_failure(name));
  STANDIN_TRY(require_kernels());
  if (!accepts_unknown_call(std::move(arguments)))
    return refuse(ACLNN_ERR_PARAM_INVALID, "this chip lacks the operator");
  *workspace_size = Workspace::size_for({});
  *executor = new aclOpExecutor{
      {name, {}, {}, [](Tensors, Tensors, Workspace&) {}}, *workspace_size, false};
  remember(Kind::executor, *executor);
  return OK;
}

aclnnStatus standin::launch(std::string_view name, void* workspace, aclOpExecutor* executor,
                            aclrtStream stream) {
  if (executor == nullptr) return refuse(ACLNN_ERR_PARAM_NULLPTR, "the executor is NULL");
  if (!is_live(Kind::executor, executor)) crash("launch of a dead or foreign executor");
  if (executor->call.name != name) crash("launch of another operator's executor");
  const aclnnStatus status = enqueue(*executor, workspace, stream);
  if (!executor->repeatable) destroy(executor);
  return status;
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  STANDIN_MAY_FAIL();
  STANDIN_TRY(check_executor(executor));
  if (executor->from_cache) return refuse(ACLNN_ERR_INNER, "a cached plan cannot be repeated");
  executor->repeatable = true;
  return OK;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  STANDIN_TRY(check_executor(executor));
  destroy(executor);
  return OK;
}

#define STANDIN_SETTERS(prefix, side)                                                              \
  aclnnStatus prefix##Set##side##Addr(aclOpExecutor* executor, size_t, aclTensor* tensor,          \
                                      void* addr) {                                                \
    return rebind(executor, tensor, addr);                                                         \
  }                                                                                                \
  aclnnStatus prefix##SetDynamic##side##Addr(                                                      \
      aclOpExecutor* executor, size_t, size_t relativeIndex, aclTensorList* tensors, void* addr) { \
    return rebind(executor, tensors, relativeIndex, addr);                                         \
  }

STANDIN_SETTERS(acl, InputTensor)
STANDIN_SETTERS(acl, OutputTensor)
STANDIN_SETTERS(acl, Tensor)
STANDIN_SETTERS(Acl, InputTensor)
STANDIN_SETTERS(Acl, OutputTensor)
STANDIN_SETTERS(Acl, Tensor)
