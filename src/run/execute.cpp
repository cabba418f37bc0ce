#include "run/execute.h"

#include <algorithm>
#include <array>

#include "dispatch/two_phase.h"
#include "run/device.h"
#include "run/parts.h"
#include "run/staging.h"

namespace openaclnn::runner {
namespace {

struct DestroyExecutor {
  void operator()(aclOpExecutor* executor) const {
    if (take_handle<Executor>(executor)) return;
    try_quietly([&] { return call_runtime(&RuntimeApi::aclDestroyAclOpExecutor, executor); });
  }
};

// Every part is planned before the first is launched, so that a refusal writes nothing.
class Launches {
 public:
  Status plan(const Call& call, std::span<const Part> parts) {
    planned_.reserve(parts.size());
    for (const Part& part : parts) TRY(of_part(part, plan(call, part)));
    return kOk;
  }

  uint64_t workspace_size() const { return workspace_size_; }

  Status launch(const Launch& launch) {
    for (auto& [arguments, executor] : planned_)
      TRY(launch_call(arguments.op(), executor.release(), launch));
    return kOk;
  }

  // Once the work has run, if the operator sets a shape.
  Status describe_results(const Call& call) const {
    for (size_t i = 0; i < call.op().parameters.size(); ++i) {
      openaclnnForm* form = call.given(i).forms;
      if (form == nullptr) continue;
      for (const View& view : call.views(i)) {
        describe(view, *form);
        if (call.op().sets_shape) TRY(read_shape(planned_.front().arguments.data()[i], *form));
        ++form;
      }
    }
    return kOk;
  }

 private:
  struct Planned {
    Arguments arguments;
    std::unique_ptr<aclOpExecutor, DestroyExecutor> executor;
  };

  Status plan(const Call& call, const Part& part) {
    Arguments arguments(backend(), *part.op);
    TRY(make_arguments(call, part, arguments));
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    TRY(plan_call({*part.op, arguments.data(), &size, &executor}));
    planned_.push_back({std::move(arguments), {executor, {}}});
    workspace_size_ = std::max(workspace_size_, size);
    return kOk;
  }

  static Status read_shape(Argument tensor, openaclnnForm& form) {
    int64_t* extents = nullptr;
    uint64_t rank = 0;
    TRY(call_runtime(&RuntimeApi::aclGetViewShape, tensor.as<aclTensor*>(), &extents, &rank));
    const std::unique_ptr<int64_t[]> owner(extents);
    form.rank = static_cast<int32_t>(std::min<uint64_t>(rank, kMaxRank));
    std::copy_n(extents, form.rank, form.shape);
    return kOk;
  }

  std::vector<Planned> planned_;
  uint64_t workspace_size_ = 0;
};

Status execute_on(Queue& queue, bool must_wait, Call& call, std::span<const Part> parts) {
  std::vector<Usage> usages;
  call.for_each_array([&](const View& /*view*/, const Declaration& parameter, Memory* memory) {
    if (memory != nullptr) usages.push_back({memory, parameter.is_written()});
  });
  for (const auto [memory, writes] : usages) TRY(memory->settle(writes, &queue));
  Staging staging;
  TRY(staging.upload(call));
  if (Memory* const staged = staging.memory()) {
    usages.push_back({staged, /*writes=*/true});
    queue.note_temporary(staged->size());
  }
  Launches launches;
  TRY(launches.plan(call, parts));
  const auto launch = [&](const Launch& where) { return launches.launch(where); };
  const bool is_awaited = must_wait || staging.has_outputs() || call.op().sets_shape;
  TRY(queue.submit({usages, launches.workspace_size(), is_awaited, launch}));
  TRY(staging.download());
  return launches.describe_results(call);
}

// Adjacent elements need no operator, and no second copy on the device.
Status transfer(const View& to, const View& from, Memory& memory, bool uploads) {
  DeviceScope scope;
  TRY(scope.enter());
  TRY(memory.settle(/*writes=*/uploads));
  const auto size = static_cast<size_t>(to.bytes());
  return call_runtime(&RuntimeApi::aclrtMemcpy, to.first(), size, from.first(), size,
                      uploads ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST);
}

}  // namespace

Status execute(Call& call, const Stream* stream) {
  std::vector<Part> parts;
  TRY(divide(call, Call::Purpose::run, parts));
  DeviceScope scope;
  TRY(scope.enter());
  if (backend().is_eager()) {
    Launches launches;
    TRY(launches.plan(call, parts));
    TRY(launches.launch({nullptr, 0, nullptr}));
    return launches.describe_results(call);
  }
  if (stream != nullptr) return execute_on(*stream->queue, /*must_wait=*/false, call, parts);
  return Queue::with_spare(scope.context(), [&](Queue& queue) {
    return execute_on(queue, /*must_wait=*/true, call, parts);
  });
}

Status copy(const openaclnnArray& to, const openaclnnArray& from) {
  const Operator* op = nullptr;
  TRY(find_operator("InplaceCopy", op));
  const std::array<openaclnnArgument, 2> arguments = {
      {{&to, nullptr, nullptr, 1, nullptr}, {&from, nullptr, nullptr, 1, nullptr}}};
  Call call(*op);
  TRY(call.read(arguments.data(), arguments.size(), Call::Purpose::run));
  const View& target = call.views(0)[0];
  const View& source = call.views(1)[0];
  if (target.dtype != source.dtype)
    return bad_type("to has dtype {}, but needs that of from, {}", target.dtype, source.dtype);
  if (!same_shape(target.axes(), source.axes())) {
    return invalid("to has shape {}, but needs that of from, {}", Shape{target.axes()},
                   Shape{source.axes()});
  }
  Memory* const uploaded = call.memory_of(target);
  Memory* const downloaded = call.memory_of(source);
  const bool is_dense = target.contiguous && source.contiguous && target.size != 0;
  if (backend().is_eager() || !is_dense || (uploaded == nullptr) == (downloaded == nullptr))
    return execute(call, nullptr);
  if (target.empty()) return kOk;
  return transfer(target, source, uploaded != nullptr ? *uploaded : *downloaded,
                  uploaded != nullptr);
}

}  // namespace openaclnn::runner
