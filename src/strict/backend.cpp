#include "strict/backend.h"

#include <mutex>

#include "backend/addresses.h"
#include "core/locks.h"
#include "cpu/backend.h"
#include "strict/addresses.h"
#include "strict/contexts.h"
#include "strict/findings.h"
#include "strict/functions.h"
#include "strict/launch.h"
#include "strict/portability.h"

namespace openaclnn::strict {
namespace {

template <auto function, class... Args>
int32_t on_device(Args... args) {
  const std::scoped_lock lock(locks.strict);
  TRY(enter_device());
  return function(args...);
}

constexpr RuntimeApi kApi = [] {
  RuntimeApi api = cpu::kApi;
#define OPENACLNN_ENTRY(name) api.name = on_device<strict::name>;
  OPENACLNN_STRICT_FUNCTIONS(OPENACLNN_ENTRY)
#undef OPENACLNN_ENTRY
  return api;
}();

bool lies_in_device_memory(const View& view) {
  const std::scoped_lock lock(locks.strict);
  const std::optional<Place> place = find_place(view.data);
  return place && place->is_device_memory() && view.range().end <= place->range.end;
}

class StrictBackend final : public Backend {
 public:
  constexpr StrictBackend() noexcept : Backend(kApi) {}

  const char* name() const override { return cpu::backend().name(); }
  const Chip* profiled_chip() const override { return cpu::backend().profiled_chip(); }

  Status read_list(const aclTensorList* handle, Label label, Members& members) const override {
    return cpu::backend().read_list(handle, label, members);
  }

  Status read_tensors(const Declaration& declaration, std::span<const aclTensor* const> handles,
                      Plan& plan) const override {
    return cpu::read_tensors(declaration, handles, plan, lies_in_device_memory);
  }

  Status read_values(Kind kind, const void* handle, Label label, Bytes& values) const override {
    return cpu::backend().read_values(kind, handle, label, values);
  }

  Status plan(const Request& request, FunctionRef<Status(Prepare)> plan_here) const override {
    return plan_here([&](Plan& plan) {
      prepare(plan, request.arguments);
      return kOk;
    });
  }

  Status launch(const Plan& plan, const Launch& launch, Route& route) const override {
    route = Route::cpu;
    if (plan.chip != nullptr && launch.through_vendor_api) {
      TRY(check_addresses(plan));
      report_unportable_launch(plan);
    }
    return on_device<enqueue, const Plan&, const Launch&>(plan, launch);
  }

  void note_repeatable(const Plan& plan) const override {
    if (plan.chip != nullptr) report_unportable_repeat(plan);
  }

  void note_refusal(const char* function, Status status) const noexcept override {
    report_refusal(function, status);
  }
};

constinit const StrictBackend kBackend;

}  // namespace

const Backend& backend() { return kBackend; }

}  // namespace openaclnn::strict
