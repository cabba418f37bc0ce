// Operator calls: whole, or phase by phase.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "aclnnop/aclnn_ops_math.h"
#include "aclnnop/aclnn_ops_nn.h"
#include "support/outcome.h"
#include "support/tensor.h"

namespace openaclnn::test {

// A tensor or list argument.
struct Argument {
  std::string name;
  Tensors tensors;
  bool is_list = false;
  bool is_output = false;

  // How messages refer to tensors[member]: "x[1]" or "scalar".
  std::string label(size_t member) const;
};

// An operator and its arguments, as data that a test can alter.
struct Call {
  using PhaseOne = std::function<aclnnStatus(void* const* handles, uint64_t*, aclOpExecutor**)>;
  using PhaseTwo = aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);

  std::string name;  // That of phase two.
  std::vector<Argument> arguments;
  PhaseOne phase_one;
  PhaseTwo phase_two = nullptr;

  const Tensor& last_output() const;
  bool writes(const Tensor& operand) const;
};

std::ostream& operator<<(std::ostream& stream, const Call& call);

Call foreach_copy_call(const Tensors& x, const Tensors& out);
Call foreach_sub_scalar_call(const Tensors& x, const Tensor& scalar, const Tensors& out);
Call put_call(const Tensor& self, const Tensor& index, const Tensor& source,
              bool accumulate = false);
Call stack_call(const Tensors& tensors, int64_t dim, const Tensor& out);
Call zero_call(const Tensor& self);

// A small valid call of each operator, on fresh buffers. Lists have two members; every tensor has
// four-byte elements, fills its buffer, and but for the scalar has several elements.
std::vector<Call> sample_calls();

// Runs `body` once for each tensor of each sample call, on fresh buffers. `operand` is part of
// `call`, so altering it alters the call; `label` is its name in messages.
void for_every_operand(
    const std::function<void(const Call& call, Tensor& operand, const std::string& label)>& body);

// Owns the descriptors, the executor and the workspace of a call.
class Invocation {
 public:
  explicit Invocation(Call described);
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;
  ~Invocation();

  // Phase one. Fails the test if a refusal does not set the executor to NULL.
  aclnnStatus plan();
  void plan_repeatable();

  // Phase two, without waiting.
  aclnnStatus launch(aclrtStream stream = nullptr);

  // Phase two and a synchronisation: the first failure of the two.
  aclnnStatus launch_and_wait(aclrtStream stream = nullptr);

  // Leaves the executor to the caller.
  aclOpExecutor* release_executor();

  aclTensor* descriptor(size_t argument, size_t member = 0) const;
  aclTensorList* list(size_t argument) const;

  const Call call;
  std::vector<void*> handles;  // What phase one gets for each argument. A test may replace them.
  aclOpExecutor* executor = nullptr;
  uint64_t workspace_size = 0;

 private:
  std::vector<std::vector<aclTensor*>> descriptors_;
  std::vector<aclTensorList*> lists_;
  std::unique_ptr<DeviceBuffer> workspace_;
  bool owns_executor_ = false;
  bool repeatable_ = false;
};

// Plans, launches and waits. Fails the test if a refused call changed a byte of any operand.
Outcome run(const Call& call, aclrtStream stream = nullptr);

// Phase one alone.
Outcome plan(const Call& call);

Outcome foreach_copy(const Tensors& x, const Tensors& out);
Outcome foreach_sub_scalar(const Tensors& x, const Tensor& scalar, const Tensors& out);
Outcome put(const Tensor& self, const Tensor& index, const Tensor& source, bool accumulate = false);
Outcome stack(const Tensors& tensors, int64_t dim, const Tensor& out);
Outcome zero(const Tensor& self);

}  // namespace openaclnn::test
