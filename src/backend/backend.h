// The one interface between the operators and the machines that run them.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "backend/runtime_api.h"
#include "core/chip.h"
#include "core/function_ref.h"
#include "core/plan.h"
#include "core/status.h"

namespace openaclnn {

// How a launch ran.
enum class Route : uint8_t { none, cpu, forward, split, fallback };

// The members of a list. A back end that cannot point into the list copies them to `storage`.
struct Members {
  std::span<const aclTensor* const> handles;
  std::unique_ptr<const aclTensor*[]> storage;
  const aclTensor* only;  // Where a single tensor stands for a list of one.
};

using Bytes = std::span<const std::byte>;

// What a list of scalars holds.
inline std::span<const void* const> as_handles(Bytes bytes) {
  return {reinterpret_cast<const void* const*>(bytes.data()), bytes.size() / sizeof(void*)};
}

// A call of phase one, as the program made it.
struct Request {
  const Operator& op;
  const Argument* arguments;
  uint64_t* workspace_size;
  aclOpExecutor** executor;
};

struct Launch {
  void* workspace;
  uint64_t workspace_size;  // At least the plan's.
  aclrtStream stream;
  // False for openaclnnRun, whose callers need openaclnn on a device too.
  bool through_vendor_api = true;
};

// Any function may throw std::bad_alloc, before it has written tensor data.
class Backend {
 public:
  virtual const char* name() const = 0;
  const RuntimeApi& api() const { return *api_; }

  // Whether operators take any memory of the host, and have run when their launch returns.
  virtual bool is_eager() const { return false; }
  // The chip whose limits the operators' rules apply, or nullptr for none.
  virtual const Chip* profiled_chip() const { return nullptr; }

  // Phase one. The list is not NULL, and read_tensors is a call of Plan::add_tensors.
  virtual Status read_list(const aclTensorList* list, Label label, Members& members) const = 0;
  virtual Status read_tensors(const Declaration& declaration,
                              std::span<const aclTensor* const> handles, Plan& plan) const = 0;
  // What a descriptor of any other kind holds: a Scalar, an array's items, or a list's handles.
  // They stay in place until it is destroyed.
  virtual Status read_values(Kind kind, const void* handle, Label label, Bytes& values) const = 0;
  // Those, told as it is made and destroyed, for a back end that cannot read them back.
  virtual void note_values(Kind /*kind*/, const void* /*handle*/, Bytes /*values*/) const noexcept {
  }
  virtual void forget_values(const void* /*handle*/) const noexcept {}

  // Decides who plans a call. `plan_here` makes an executor of ours, and has `prepare` set the
  // workspace size and the preparation of its plan, which is valid.
  using Prepare = FunctionRef<Status(Plan&)>;
  virtual Status plan(const Request& request, FunctionRef<Status(Prepare)> plan_here) const = 0;

  // Phase two. Checks the stream, the addresses and the data, and then runs or queues the plan,
  // which may be gone as soon as this returns.
  virtual Status launch(const Plan& plan, const Launch& launch, Route& route) const = 0;
  // Phase two for an executor that is not ours, if the back end knows whose it can be.
  virtual std::optional<Status> launch_foreign(const Operator& /*op*/, aclOpExecutor* /*executor*/,
                                               const Launch& /*launch*/) const {
    return std::nullopt;
  }
  // A function of the vendor's operator libraries, if they are in use and have it.
  virtual void* vendor_function(const char* /*name*/) const { return nullptr; }

  // The program has made an executor of ours repeatable.
  virtual void note_repeatable(const Plan& /*plan*/) const {}
  // The program is told that a call has failed. The thread's cause says why.
  virtual void note_refusal(const char* /*function*/, Status /*status*/) const noexcept {}

 protected:
  constexpr explicit Backend(const RuntimeApi& api) : api_(&api) {}
  ~Backend() = default;  // A back end lives as long as the process.

 private:
  const RuntimeApi* api_;
};

}  // namespace openaclnn
