// For operators whose maths the model lacks: the library's own result, on separate copies of the
// operands. It shows that a result does not depend on layout, overlap or threads.
#pragma once

#include "model/arena.h"
#include "model/call.h"

namespace model {

class Copies {
 public:
  // A row-major tensor, with `elements` at its start.
  Tensor dense(aclDataType dtype, const Dims& shape, const std::vector<Element>& elements);

  // A tensor with the same strides and contents.
  Tensor alike(const Tensor& tensor, Memory& memory);

  // Runs a call on these tensors to its end, and gives its first status that is not success.
  aclnnStatus run(const Call& call);

  std::vector<Element> read(const Tensor& tensor) { return arena_.memory().read(tensor); }

 private:
  Arena arena_;
};

// Whether a sum of floats may take its order from the strides.
enum class Strides { matter, do_not_matter };

// Applies a call as if it read all its inputs before it wrote any output.
aclnnStatus run_on_copies(const Call& call, Memory& memory, Strides strides);

// Throws Mismatch unless a call on copies succeeded.
void require_success_on_copies(aclnnStatus status);

}  // namespace model
