#include "dispatch/executor.h"

#include <algorithm>
#include <numeric>

#include "dispatch/select_backend.h"

namespace openaclnn {
namespace {

bool is_counted(const Parameter& parameter, Among among) {
  if (!parameter.holds_tensors()) return false;
  return among == Among::all ||
         (among == Among::inputs ? parameter.is_read() : parameter.is_written());
}

const char* name(Among among) {
  return among == Among::all ? "" : among == Among::inputs ? "input " : "output ";
}

Status bind(Executor& executor, size_t position, aclTensor* tensor, void* address) {
  executor.index_origins();
  TRY(backend().api().aclSetRawTensorAddr(tensor, address));
  executor.bind(tensor, position, static_cast<std::byte*>(address));
  return kOk;
}

}  // namespace

void Executor::bind(const aclTensor* origin, size_t position, std::byte* data) {
  const std::span views = plan.views();
  const auto made =
      std::ranges::equal_range(by_origin_, origin, {}, [&](size_t i) { return views[i].origin; });
  for (const size_t i : made) plan.set_data(i, data);
  if (made.empty()) plan.set_data(position, data);
}

void Executor::index_origins() {
  const std::span views = plan.views();
  if (by_origin_.size() == views.size()) return;
  by_origin_.resize(views.size());
  std::iota(by_origin_.begin(), by_origin_.end(), 0);
  std::ranges::sort(by_origin_, {}, [&](size_t i) { return views[i].origin; });
}

Status rebind(aclOpExecutor* handle, Among among, size_t index, aclTensor* tensor, void* address) {
  TRY(require_pointer("tensor", tensor, ACLNN_ERR_INNER_NULLPTR));
  Executor* executor = nullptr;
  TRY(find_executor(handle, executor));

  size_t passed = 0;
  for (const Parameter& parameter : executor->plan.parameters()) {
    if (!is_counted(parameter, among)) continue;
    if (index - passed < parameter.count) {
      return bind(*executor, parameter.first + index - passed, tensor, address);
    }
    passed += parameter.count;
  }
  return invalid("index is {}, but this executor of {} has {} {}tensors", index,
                 executor->plan.op().name, passed, name(among));
}

Status rebind_member(aclOpExecutor* handle, Among among, size_t position, size_t member,
                     aclTensorList* list, void* address) {
  TRY(require_pointer("tensors", list, ACLNN_ERR_INNER_NULLPTR));
  Executor* executor = nullptr;
  TRY(find_executor(handle, executor));
  Members members;
  TRY(backend().read_list(list, {"tensors"}, members));
  if (member >= members.handles.size()) {
    return invalid("relativeIndex is {}, but tensors has {} members", member,
                   members.handles.size());
  }
  auto* tensor = const_cast<aclTensor*>(members.handles[member]);
  if (tensor == nullptr) return fail(ACLNN_ERR_INNER_NULLPTR, "tensors[{}] is NULL", member);

  size_t passed = 0;
  for (const Parameter& parameter : executor->plan.parameters()) {
    if (!is_counted(parameter, among) || passed++ != position) continue;
    if (!parameter.is_list()) {
      return invalid("irIndex {} names {}, which is no list", position, parameter.name);
    }
    if (member >= parameter.count) {
      return invalid("relativeIndex is {}, but {} has {} members", member, parameter.name,
                     parameter.count);
    }
    return bind(*executor, parameter.first + member, tensor, address);
  }
  return invalid("irIndex is {}, but {} has {} {}parameters", position, executor->plan.op().name,
                 passed, name(among));
}

}  // namespace openaclnn
