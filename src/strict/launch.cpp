#include "strict/launch.h"

#include <bit>

#include "backend/addresses.h"
#include "core/allocation.h"
#include "cpu/backend.h"
#include "strict/addresses.h"
#include "strict/memory.h"
#include "strict/streams.h"

namespace openaclnn::strict {
namespace {

struct GivenArguments final : Preparation {
  explicit GivenArguments(std::span<const Argument> arguments) : copies(arguments.size()) {
    std::ranges::copy(arguments, copies.span().begin());
  }

  InlineArray<Argument, 16> copies;
};

Status refuse_destroyed(Label label) {
  return invalid("the descriptor of {} was destroyed after phase one, but must outlive the launch",
                 label);
}

Status require_live_descriptors(const Plan& plan) {
  static_assert(static_cast<int>(Kind::bool_array) == static_cast<int>(HandleKind::bool_array));
  const Argument* given = static_cast<GivenArguments&>(*plan.preparation).copies.span().data();
  for (const Parameter& parameter : plan.parameters()) {
    const Argument argument = *given++;
    if (parameter.kind > Kind::bool_array || argument.pointer == nullptr) continue;
    if (handle_table::find(argument.pointer, static_cast<HandleKind>(parameter.kind)) == nullptr)
      return refuse_destroyed({parameter.name});
  }
  for (const View& view : plan.views()) {
    if (find_handle<Descriptor>(view.origin) == nullptr) return refuse_destroyed(plan.label(view));
  }
  return kOk;
}

// Notes what each operand touches, and then moves it to its storage.
Status locate_operands(Plan& plan, std::vector<Access>& accesses) {
  for (const Parameter& parameter : plan.parameters()) {
    const Operands operands = plan.operands(parameter);
    for (const View& view : operands) {
      if (view.empty()) continue;
      const std::optional<Place> place = find_place(view.data);
      if (!place) return with_history(view.data, cpu::require_within(plan, view, nullptr, true));
      TRY(cpu::require_within(plan, view, &*place, /*needs_device=*/true));
      accesses.push_back({Footprint::of(view), parameter.is_written(), operands.label(view)});
      plan.set_data(static_cast<size_t>(&view - plan.views().data()), place->storage);
    }
  }
  return kOk;
}

Status locate_workspace(const Launch& launch, uint64_t needed, std::vector<Access>& accesses,
                        std::byte*& storage) {
  const void* const start = launch.workspace;
  const std::optional<Place> place = find_place(start);
  if (!place || !place->is_device_memory()) {
    return with_history(
        start, invalid("workspace is {}, which is not device memory from aclrtMalloc", start));
  }
  if (const size_t left = place->range.end - reinterpret_cast<uintptr_t>(start);
      left < launch.workspace_size) {
    return invalid("workspaceSize is {}, but only {} bytes are left in the block of workspace",
                   launch.workspace_size, left);
  }
  const Footprint used{ByteRange::at(start, needed)};
  for (const Access& operand : accesses) {
    if (operand.footprint.meets(used)) return invalid("workspace overlaps {}", operand.label);
  }
  accesses.push_back({used, /*writes=*/true, {"workspace"}});
  storage = place->storage;
  return kOk;
}

}  // namespace

void prepare(Plan& plan, const Argument* arguments) {
  // The size grows with the operands, so that one call's workspace does not do for every other.
  constexpr uint64_t kUnit = 32;
  uint64_t elements = 0;
  for (const View& view : plan.views()) elements += static_cast<uint64_t>(view.count);
  plan.workspace_size = kUnit * (1 + static_cast<uint64_t>(std::bit_width(elements)));
  plan.preparation =
      std::make_unique<GivenArguments>(std::span(arguments, plan.parameters().size()));
}

Status enqueue(const Plan& plan, const Launch& launch) {
  StreamPointer stream;
  TRY(find_stream(launch.stream, stream, ACLNN_ERR_PARAM_INVALID));
  TRY(require_live_descriptors(plan));
  TRY(check_addresses(plan));

  Task task{.call = plan.op().name};
  task.accesses.reserve(plan.views().size() + 1);
  auto copy = std::make_shared<Plan>(plan);
  std::byte* workspace = nullptr;
  TRY(locate_operands(*copy, task.accesses));
  TRY(locate_workspace(launch, plan.workspace_size, task.accesses, workspace));
  task.work = [copy = std::move(copy), workspace] {
    poison(workspace, copy->workspace_size);  // A device would leave its own bytes there.
    return copy->op().run(*copy);
  };
  TRY(stream->enqueue(std::move(task), ACLNN_ERR_PARAM_INVALID));
  if (!plan.op().sets_shape) return kOk;
  // The caller reads the shape from its descriptor, and then destroys that.
  TRY(stream->finish());
  return stream->take_failure();
}

}  // namespace openaclnn::strict
