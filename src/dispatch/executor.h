// Executors, which are ours on every back end, and the rebinding of their addresses.
#pragma once

#include <vector>

#include "core/handles.h"
#include "core/plan.h"
#include "core/status.h"

namespace openaclnn {

struct Executor {
  static constexpr HandleKind kKind = HandleKind::executor;

  Executor(const Operator& op, size_t views) : plan(op, views) {}

  // Gives `data` to every view made from `origin`, as most of the vendor's operators do, or else
  // to the view at `position`. index_origins() comes first, since only it can fail.
  void bind(const aclTensor* origin, size_t position, std::byte* data);
  void index_origins();

  Plan plan;
  bool repeatable = false;

 private:
  // The views' positions, sorted by origin, so that rebinding a whole list is not quadratic.
  std::vector<size_t> by_origin_;
};

inline Status dead_executor(const aclOpExecutor* handle) {
  return invalid("executor {} is not a live executor: a launch consumed it, {}", handle,
                 kDeadHandle);
}

inline Status find_executor(const aclOpExecutor* handle, Executor*& executor) {
  executor = find_handle<Executor>(handle);
  return executor != nullptr ? kOk : dead_executor(handle);
}

// The operands that an address setter counts.
enum class Among : uint8_t { inputs, outputs, all };

// `index` counts tensors, with lists flattened.
Status rebind(aclOpExecutor* handle, Among among, size_t index, aclTensor* tensor, void* address);

// `position` counts a list once, and `member` is a position in it.
Status rebind_member(aclOpExecutor* handle, Among among, size_t position, size_t member,
                     aclTensorList* list, void* address);

}  // namespace openaclnn
