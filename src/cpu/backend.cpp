#include "cpu/backend.h"

#include <algorithm>

#include "backend/addresses.h"
#include "core/settings.h"
#include "cpu/engine/thresholds.h"
#include "cpu/kernels/element.h"
#include "cpu/runtime/blocks.h"
#include "cpu/runtime/contexts.h"
#include "cpu/runtime/descriptors.h"
#include "cpu/runtime/functions.h"
#include "cpu/runtime/values.h"

namespace openaclnn::cpu {
namespace {

bool lies_in_a_block(const View& view) {
  const auto block = find_block(view.data);
  return block && block->is_device_memory() && view.range().end <= block->range.end;
}

// Memory that is not ours is trusted to its storage dims.
Status check_blocks(const Plan& plan) {
  BlockFinder finder;
  for (const View& view : plan.views()) {
    if (view.empty()) continue;
    const Block* block = finder.find(view.data);
    if (block != nullptr || view.leaves_storage)
      TRY(require_within(plan, view, block, /*needs_device=*/view.leaves_storage));
  }
  return kOk;
}

constexpr auto kFindTensor = [](const aclTensor* handle, Label label,
                                const Descriptor*& descriptor) {
  descriptor = find_handle<Tensor>(handle);
  return descriptor != nullptr ? kOk : dead_descriptor(label, Tensor::kKind);
};

[[gnu::noinline]] Status read_long_list(const Declaration& declaration,
                                        std::span<const aclTensor* const> handles, Plan& plan,
                                        Plan::IsAllocated is_allocated) {
  constexpr size_t kAhead = 32;
  return plan.add_tensors(
      declaration, handles,
      [handles](const aclTensor* handle, Label label, const Descriptor*& descriptor) {
        const size_t ahead =
            std::min(static_cast<size_t>(label.position) + kAhead, handles.size() - 1);
        const auto* later = reinterpret_cast<const std::byte*>(find_handle<Tensor>(handles[ahead]));
        for (const size_t at : {size_t{0}, sizeof(View), sizeof(Tensor) + sizeof(Axis)})
          prefetch<2>(later, at);
        return kFindTensor(handle, label, descriptor);
      },
      is_allocated);
}

class CpuBackend final : public Backend {
 public:
  constexpr CpuBackend() noexcept : Backend(kApi) {}

  const char* name() const override { return "cpu"; }
  bool is_eager() const override { return true; }
  const Chip* profiled_chip() const override {
    const auto& chip = settings().chip;
    return chip ? &*chip : nullptr;
  }

  Status read_list(const aclTensorList* handle, Label label, Members& members) const override {
    TensorList* list = nullptr;
    TRY(find_descriptor(handle, label, list));
    members.handles = list->items.span();
    return kOk;
  }

  Status read_tensors(const Declaration& declaration, std::span<const aclTensor* const> handles,
                      Plan& plan) const override {
    return cpu::read_tensors(declaration, handles, plan, lies_in_a_block);
  }

  Status read_values(Kind kind, const void* handle, Label label, Bytes& values) const override {
    return cpu::read_values(kind, handle, label, values);
  }

  Status plan(const Request& /*request*/, FunctionRef<Status(Prepare)> plan_here) const override {
    return plan_here([](Plan& /*plan*/) { return kOk; });
  }

  Status launch(const Plan& plan, const Launch& launch, Route& route) const override {
    route = Route::cpu;
    TRY(require_live_stream(launch.stream, ACLNN_ERR_PARAM_INVALID));
    TRY(check_addresses(plan));
    if (!no_blocks() || plan.any_leaves_storage()) TRY(check_blocks(plan));
    return plan.op().run(plan);
  }
};

constinit const CpuBackend kBackend;

}  // namespace

Status read_tensors(const Declaration& declaration, std::span<const aclTensor* const> handles,
                    Plan& plan, Plan::IsAllocated is_allocated) {
  return std::ssize(handles) < thresholds().long_list
             ? plan.add_tensors(declaration, handles, kFindTensor, is_allocated)
             : read_long_list(declaration, handles, plan, is_allocated);
}

Status require_within(const Plan& plan, const View& view, const Block* block, bool needs_device) {
  if (block != nullptr && block->kind == BlockKind::reserved) {
    return invalid("{} has its data at {}, which is reserved but not mapped", plan.label(view),
                   view.data);
  }
  if (block == nullptr || (needs_device && !block->is_device_memory())) {
    return invalid("{} has its data at {}, which is not device memory from aclrtMalloc",
                   plan.label(view), view.data);
  }
  if (view.range().end <= block->range.end) return kOk;
  return invalid("{} ends at byte {} of its block, but only {} bytes were {}", plan.label(view),
                 view.range().end - block->range.begin, block->range.end - block->range.begin,
                 block->kind == BlockKind::mapped ? "mapped" : "allocated");
}

const Backend& backend() { return kBackend; }

}  // namespace openaclnn::cpu
