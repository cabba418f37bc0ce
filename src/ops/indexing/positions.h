// Indices that are known to be in range.
#pragma once

#include <optional>

#include "core/plan.h"
#include "cpu/dense/temporary.h"

namespace openaclnn {

enum class Negative : uint8_t { is_refused, counts_from_end };

// For an index with an element for each that is selected. It has the rank of `other`, and is no
// longer along any axis but the `indexed` one. As in PyTorch, an empty one may have any shape, and
// any real type.
Status require_index_within(const Operand& index, const Operand& other,
                            std::optional<size_t> indexed);

// The values of an index as INT64, from 0 up to an extent. They are the caller's own memory where
// that suits and no output can change it.
class Positions {
 public:
  Positions() = default;
  // Those that an operator has worked out itself.
  explicit Positions(cpu::Temporary made) : copy_(std::move(made)), view_(*copy_) {}

  // Refuses the first value that is out of range. Throws std::bad_alloc.
  Status read(const Plan& plan, Label label, const View& index, int64_t extent,
              Negative negative = Negative::is_refused);

  // It has the shape of the index, and is expanded where that is.
  const Subview& view() const { return view_; }

 private:
  std::optional<cpu::Temporary> copy_;
  Subview view_{nullptr, ACL_INT64, {0}};
};

}  // namespace openaclnn
