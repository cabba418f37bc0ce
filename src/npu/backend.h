// The NPU back end. Its runtime and descriptors are the vendor's own, so that a program can mix
// our operators with the vendor's others. It never initialises, resets or finalises the runtime.
#pragma once

#include <atomic>

#include "backend/backend.h"
#include "npu/operators.h"
#include "npu/values.h"
#include "npu/vendor.h"

namespace openaclnn::npu {

class NpuBackend final : public Backend {
 public:
  NpuBackend() : Backend(vendor_.api) {}

  // For discovery to fill in.
  Vendor& vendor() { return vendor_; }

  // Says what was loaded, and what would not load.
  const char* describe() const { return loaded().description.c_str(); }

  const char* name() const override { return "npu"; }
  Status read_list(const aclTensorList* list, Label label, Members& members) const override;
  Status read_tensors(const Declaration& declaration, std::span<const aclTensor* const> handles,
                      Plan& plan) const override;
  Status read_values(Kind kind, const void* handle, Label label, Bytes& values) const override {
    return npu::read_values(kind, handle, label, values);
  }
  void note_values(Kind kind, const void* handle, Bytes values) const noexcept override {
    npu::note_values(kind, handle, values);
  }
  void forget_values(const void* handle) const noexcept override { npu::forget_values(handle); }
  Status plan(const Request& request, FunctionRef<Status(Prepare)> plan_here) const override;
  Status launch(const Plan& plan, const Launch& launch, Route& route) const override;
  std::optional<Status> launch_foreign(const Operator& op, aclOpExecutor* executor,
                                       const Launch& launch) const override;
  void* vendor_function(const char* name) const override {
    return loaded().operators.find_function(name);
  }

 private:
  struct Loaded {
    VendorOperators operators;
    std::string description;
  };

  const Loaded& loaded() const;
  Status prepare_to_forward(Plan& plan, const VendorOperator& op) const;

  Vendor vendor_;
  mutable std::atomic<const Loaded*> loaded_{nullptr};
};

}  // namespace openaclnn::npu
