#include "cpu/backend.h"

#include <algorithm>
#include <memory>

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

constexpr RuntimeApi kApi = [] {
  RuntimeApi api;
#define OPENACLNN_ENTRY(name) api.name = &cpu::name;
  OPENACLNN_RUNTIME_FUNCTIONS(OPENACLNN_ENTRY)
  OPENACLNN_DESCRIPTOR_FUNCTIONS(OPENACLNN_ENTRY)
#undef OPENACLNN_ENTRY
  return api;
}();

bool is_allocated(const View& view) {
  const auto block = find_block(view.data);
  return block && block->is_device_memory() && view.range().end <= block->range.end;
}

// Memory that is not ours is trusted to its storage dims, except in strict mode.
Status check_blocks(const Plan& plan, bool strict) {
  BlockFinder finder;
  for (const View& view : plan.views()) {
    if (view.empty()) continue;
    const Block* block = finder.find(view.data);
    if (block != nullptr && block->kind == BlockKind::reserved) {
      return invalid("{} has its data at {}, which is reserved but not mapped", plan.label(view),
                     view.data);
    }
    if ((strict || view.leaves_storage) && (block == nullptr || !block->is_device_memory())) {
      return invalid("{} has its data at {}, which is not device memory from aclrtMalloc",
                     plan.label(view), view.data);
    }
    if (block != nullptr && view.range().end > block->range.end) {
      return invalid("{} ends at byte {} of its block, but only {} bytes were {}", plan.label(view),
                     view.range().end - block->range.begin, block->range.end - block->range.begin,
                     block->kind == BlockKind::mapped ? "mapped" : "allocated");
    }
  }
  return kOk;
}

[[gnu::noinline]] Status enqueue(const Plan& plan, aclrtStream handle) {
  Stream* stream = nullptr;
  TRY(find_stream(handle, stream, ACLNN_ERR_PARAM_INVALID));
  TRY(check_addresses(plan));
  TRY(check_blocks(plan, /*strict=*/true));

  Task task{.name = plan.op().name};
  for (const Parameter& parameter : plan.parameters()) {
    for (const View& view : plan.operands(parameter)) {
      if (view.empty()) continue;
      task.accesses.push_back({view.range(), parameter.is_written()});
    }
  }
  task.work = [copy = std::make_shared<const Plan>(plan)] { return copy->op().run(*copy); };
  stream->enqueue(std::move(task));
  // The caller reads the shape from its descriptor, and then destroys that.
  return plan.op().sets_shape ? Status(cpu::aclrtSynchronizeStream(handle)) : kOk;
}

constexpr auto kFindTensor = [](const aclTensor* handle, Label label,
                                const Descriptor*& descriptor) {
  descriptor = find_handle<Tensor>(handle);
  return descriptor != nullptr ? kOk : dead_descriptor(label, Tensor::kKind);
};

[[gnu::noinline]] Status read_long_list(const Declaration& declaration,
                                        std::span<const aclTensor* const> handles, Plan& plan) {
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
  bool is_strict() const override { return settings().strict; }
  const Chip* rehearsed_chip() const override {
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
    return std::ssize(handles) < thresholds().long_list
               ? plan.add_tensors(declaration, handles, kFindTensor, is_allocated)
               : read_long_list(declaration, handles, plan);
  }

  Status read_values(Kind kind, const void* handle, Label label, Bytes& values) const override {
    return cpu::read_values(kind, handle, label, values);
  }

  Status plan(const Request& /*request*/, FunctionRef<Status(Prepare)> plan_here) const override {
    return plan_here([](Plan& /*plan*/) { return kOk; });
  }

  Status launch(const Plan& plan, const Launch& launch, Route& route) const override {
    route = Route::cpu;
    if (is_strict()) return enqueue(plan, launch.stream);
    TRY(require_live_stream(launch.stream, ACLNN_ERR_PARAM_INVALID));
    TRY(check_addresses(plan));
    if (!no_blocks() || plan.any_leaves_storage()) TRY(check_blocks(plan, /*strict=*/false));
    return plan.op().run(plan);
  }
};

constinit const CpuBackend kBackend;

}  // namespace

const Backend& backend() { return kBackend; }

}  // namespace openaclnn::cpu
