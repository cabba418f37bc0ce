#include "npu/backend.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "backend/addresses.h"
#include "npu/descriptors.h"
#include "npu/fallback.h"
#include "npu/forward.h"
#include "npu/routes.h"

namespace openaclnn::npu {
namespace {

// Phase one needs the vendor's plan for the size of the workspace, and keeps it so that the usual
// call is planned only once.
struct Prepared final : Preparation {
  Obstacle obstacle;  // Holds for every launch.
  const VendorOperator* op = nullptr;
  VendorPlan first;
  std::vector<const std::byte*> addresses;  // Those that `first` has.
  std::atomic<bool> spent = false;

  // The vendor's plan for one launch of `plan` as it is now bound.
  Status take(const Vendor& vendor, const Plan& plan, VendorPlan& taken, Refusal& refusal) {
    if (!spent.exchange(true)) {
      VendorPlan kept = std::move(first);
      if (std::ranges::equal(addresses, plan.views(), {}, {}, &View::data)) {
        taken = std::move(kept);
        return kOk;
      }
    }
    return taken.make(vendor, *op, plan, refusal);
  }
};

Status prepare_to_fall_back(Plan& plan, Obstacle obstacle) {
  if (plan.op().has_private_layout) {
    return invalid("the CPU cannot stand in, since it lays the data out in another way: {}",
                   obstacle.c_str());
  }
  TRY(require_fallback_allowed(obstacle));
  auto prepared = std::make_unique<Prepared>();
  prepared->obstacle = std::move(obstacle);
  plan.preparation = std::move(prepared);
  return kOk;
}

Obstacle workspace_obstacle(const VendorPlan& planned, const Launch& launch) {
  const uint64_t given = launch.workspace != nullptr ? launch.workspace_size : 0;
  if (planned.workspace_size() <= given) return {};
  return obstacle("planned again, it needs {} bytes of workspace and has {}",
                  planned.workspace_size(), given);
}

}  // namespace

// The operator libraries wait until they are needed. Discovery can run inside the constructor of
// libnnopbase.so, and theirs must not run before it has finished.
const NpuBackend::Loaded& NpuBackend::loaded() const {
  const Loaded* published = loaded_.load(std::memory_order_acquire);
  if (published != nullptr) return *published;
  auto made = std::make_unique<Loaded>(Loaded{VendorOperators(vendor_.folder), {}});
  made->description = vendor_.finding() + "; " + made->operators.summary();
  return loaded_.compare_exchange_strong(published, made.get()) ? *made.release() : *published;
}

Status NpuBackend::read_list(const aclTensorList* list, Label /*label*/, Members& members) const {
  return npu::read_list(vendor_, list, members);
}

Status NpuBackend::read_tensors(const Declaration& declaration,
                                std::span<const aclTensor* const> handles, Plan& plan) const {
  std::unique_ptr<Descriptor> latest;
  return plan.add_tensors(declaration, handles,
                          [&](const aclTensor* handle, Label label, const Descriptor*& descriptor) {
                            TRY(read_tensor(vendor_, handle, label, latest));
                            descriptor = latest.get();
                            return kOk;
                          });
}

Status NpuBackend::plan(const Request& request, FunctionRef<Status(Prepare)> plan_here) const {
  const VendorOperators& operators = loaded().operators;
  const VendorOperator* op = operators.find(request.op);
  if (op == nullptr) {
    return plan_here([&](Plan& plan) {
      return prepare_to_fall_back(
          plan, obstacle("the vendor lacks it ({})", operators.summary().c_str()));
    });
  }
  if (request.op.page != nullptr)
    return plan_here([&](Plan& plan) { return prepare_to_forward(plan, *op); });

  // We know no rules of the vendor's for this operator, so ours must not stand in its way.
  const aclnnStatus status = request.op.call_vendor(op->phase_one, request.arguments,
                                                    request.workspace_size, request.executor);
  if (status != ACLNN_SUCCESS) *request.executor = nullptr;
  if (!Refusal::is_one(status)) return passed_on("phase one", status);
  const Refusal refusal = Refusal::take(vendor_, status);
  TRY(refusal.require_working_installation(vendor_, operators));
  bool is_valid = false;
  const Status ours = plan_here([&](Plan& plan) {
    is_valid = true;
    return prepare_to_fall_back(plan, refusal.obstacle);
  });
  if (is_valid) return ours;
  cause().format("; {}", refusal.obstacle.c_str());
  return status;
}

Status NpuBackend::prepare_to_forward(Plan& plan, const VendorOperator& op) const {
  // Overlap is judged at the launch, since rebinding can end it.
  if (Obstacle layout = layout_obstacle(plan); !layout.empty())
    return prepare_to_fall_back(plan, std::move(layout));
  auto prepared = std::make_unique<Prepared>();
  prepared->op = &op;
  Refusal refusal;
  TRY(prepared->first.make(vendor_, op, plan, refusal));
  TRY(refusal.require_working_installation(vendor_, loaded().operators));
  if (refusal) return prepare_to_fall_back(plan, std::move(refusal.obstacle));

  prepared->addresses.reserve(plan.views().size());
  for (const View& view : plan.views()) prepared->addresses.push_back(view.data);
  plan.workspace_size = prepared->first.workspace_size();
  plan.preparation = std::move(prepared);
  return kOk;
}

Status NpuBackend::launch(const Plan& plan, const Launch& launch, Route& route) const {
  TRY(check_addresses(plan));
  auto& prepared = static_cast<Prepared&>(*plan.preparation);
  VendorPlan planned;
  Obstacle obstacle = prepared.obstacle;
  if (obstacle.empty()) obstacle = overlap_obstacle(plan);
  if (Refusal refusal; obstacle.empty()) {
    TRY(prepared.take(vendor_, plan, planned, refusal));
    TRY(refusal.require_working_installation(vendor_, loaded().operators));
    obstacle = std::move(refusal.obstacle);
  }
  if (obstacle.empty()) obstacle = workspace_obstacle(planned, launch);
  if (!obstacle.empty()) {
    route = Route::fallback;
    return fall_back(vendor_, plan, launch.stream, obstacle);
  }
  TRY(check_indices(vendor_, plan, launch.stream));
  route = planned.route();
  return planned.launch(launch);
}

std::optional<Status> NpuBackend::launch_foreign(const Operator& op, aclOpExecutor* executor,
                                                 const Launch& launch) const {
  const VendorOperator* vendors = loaded().operators.find(op);
  if (vendors == nullptr) return std::nullopt;
  return vendors->phase_two(launch.workspace, launch.workspace_size, executor, launch.stream);
}

}  // namespace openaclnn::npu
