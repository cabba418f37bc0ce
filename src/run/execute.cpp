#include "run/execute.h"

#include <algorithm>

#include "dispatch/two_phase.h"
#include "ops/elementwise.h"
#include "run/copy.h"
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
  explicit Launches(const Call& call) : planned_(call.arena()) {}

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
    Arguments arguments(backend(), *part.op, call.arena());
    TRY(make_arguments(call, part, arguments));
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    TRY(plan_call({*part.op, arguments.data(), &size, &executor}));
    planned_.push_back({std::move(arguments), {executor, {}}});
    workspace_size_ = std::max(workspace_size_, size);
    return kOk;
  }

  static Status read_shape(Argument tensor, openaclnnForm& form) {
    // Ours need no allocation, which could fail after the work has run.
    if (const Descriptor* ours = find_handle<Descriptor>(tensor.pointer)) {
      describe(ours->view(), form);
      return kOk;
    }
    int64_t* extents = nullptr;
    uint64_t rank = 0;
    TRY(call_runtime(&RuntimeApi::aclGetViewShape, tensor.as<aclTensor*>(), &extents, &rank));
    const std::unique_ptr<int64_t[]> owner(extents);
    form.rank = static_cast<int32_t>(std::min<uint64_t>(rank, kMaxRank));
    std::copy_n(extents, form.rank, form.shape);
    return kOk;
  }

  std::pmr::vector<Planned> planned_;
  uint64_t workspace_size_ = 0;
};

Status execute_on(Queue& queue, bool must_wait, Call& call, std::span<const Part> parts) {
  std::pmr::vector<Usage> usages(call.arena());
  const View* stale = nullptr;
  call.for_each_array([&](const View& view, const Declaration& parameter, Memory* memory) {
    if (memory == nullptr) return;
    usages.push_back({memory, parameter.is_written()});
    if (memory->session() != queue.session()) stale = &view;
  });
  if (stale != nullptr) return refuse_stale("the buffer of ", call.label(*stale));
  for (const auto [memory, writes] : usages) TRY(memory->settle(writes, &queue));
  Staging staging(queue.session());
  TRY(staging.upload(call));
  if (Memory* const staged = staging.memory()) usages.push_back({staged, /*writes=*/true});
  Launches launches(call);
  TRY(launches.plan(call, parts));
  const auto launch = [&](const Launch& where) { return launches.launch(where); };
  const bool is_awaited = must_wait || staging.has_outputs() || call.op().sets_shape;
  TRY(queue.submit({usages, launches.workspace_size(), is_awaited, launch}));
  TRY(launches.describe_results(call));
  return staging.download();
}

// Gives the call a copy of its own of a tensor of numbers, in the host's memory.
Status fetch_numbers(Call& call, size_t position, const Stream* stream) {
  const openaclnnArray& given = call.given(position).arrays[0];
  if (given.buffer != nullptr && stream != nullptr) TRY(stream->synchronize());
  const auto bytes = static_cast<size_t>(call.views(position)[0].bytes());
  const openaclnnArray own = {
      nullptr, call.arena()->allocate(bytes), 0, given.shape, nullptr, given.rank, given.dtype};
  TRY(copy(own, given));
  return call.replace(position, own);
}

// A launch checks the numbers that lie in tensors, but by then an earlier part may have written its
// results, even over those numbers.
[[gnu::noinline]] Status check_numbers_ahead(Call& call, std::span<const Part> parts,
                                             const Stream* stream) {
  const std::span parameters = call.op().parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].kind == Kind::tensor) TRY(fetch_numbers(call, i, stream));
  }
  if (std::ranges::none_of(parameters, holds_numbers)) return kOk;
  const auto check = [&](const Part& part) {
    std::unique_ptr<Executor> executor;
    TRY(read_on_cpu(call, part, executor));
    TRY(call.op().check(executor->plan));
    return require_suitable_tensors(executor->plan);
  };
  for (const Part& part : parts) TRY(of_part(part, check(part)));
  return kOk;
}

// The vendor's tiles may outgrow the array, and the descriptor that tells of them would be lost.
Status require_fixed_layout(const Operator& op) {
  const bool tiles_a_weight = std::ranges::any_of(op.parameters, [](const Declaration& parameter) {
    return parameter.is_weight && parameter.is_written();
  });
  if (!tiles_a_weight || &backend() == &host_backend()) return kOk;
  return unimplemented("on an NPU it lays the weight out in tiles, which no array can describe");
}

}  // namespace

Status execute(Call& call, const Stream* stream) {
  Parts parts(call.arena());
  TRY(divide(call, parts));
  if (parts.size() > 1 && call.op().maths != nullptr) TRY(check_numbers_ahead(call, parts, stream));
  if (backend().is_eager()) {
    Launches launches(call);
    TRY(launches.plan(call, parts));
    TRY(launches.launch({nullptr, 0, nullptr}));
    return launches.describe_results(call);
  }
  TRY(require_fixed_layout(call.op()));
  return on_device([&](const Session* session) {
    if (stream == nullptr) {
      return Queue::with_spare(session, [&](Queue& queue) {
        return execute_on(queue, /*must_wait=*/true, call, parts);
      });
    }
    if (stream->queue->session() != session) return refuse_stale("", {"stream"});
    return execute_on(*stream->queue, /*must_wait=*/false, call, parts);
  });
}

}  // namespace openaclnn::runner
