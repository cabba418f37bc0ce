// Operands as row-major arrays of one type, for an operator whose loops know no strides. They are
// the caller's own memory where that suits, and otherwise copies. Making one writes no output, and
// may throw std::bad_alloc.
#pragma once

#include <optional>

#include "core/plan.h"
#include "cpu/dense/computed_type.h"
#include "cpu/dense/temporary.h"

namespace openaclnn::cpu {

class Dense {
 public:
  // nullptr for an operand that is absent.
  template <class T = std::byte>
  T* elements() const {
    return view_ ? reinterpret_cast<T*>(view_->first()) : nullptr;
  }
  const Subview& view() const { return *view_; }  // NOLINT(bugprone-unchecked-optional-access)

 protected:
  void use(const View& view, DType dtype, bool needs_copy);

  std::optional<Temporary> copy_;

 private:
  std::optional<Subview> view_;
};

class DenseInput : public Dense {
 public:
  DenseInput(const View& input, DType dtype);
  DenseInput(const Operand& input, DType dtype);
  // In its own type.
  explicit DenseInput(const Operand& input);

 private:
  void read(const View& input, DType dtype);
};

// It meets no other operand of the plan, so it can be written while they are read. The elements
// are uninitialised, even those of an operand that is also read.
class DenseOutput : public Dense {
 public:
  DenseOutput(const Plan& plan, const Operand& out, DType dtype);
  // In its own type.
  DenseOutput(const Plan& plan, const Operand& out);
  // `arranged` has the elements of `out` in another order, such as with an axis moved to the end.
  DenseOutput(const Plan& plan, const Operand& out, const View& arranged, DType dtype);

  // Casts a copy into the output. It cannot fail. Call it once every input has been read.
  void finish() const;

 private:
  void prepare(const Plan& plan, const View& out, const View& arranged, DType dtype);

  std::optional<Subview> target_;
};

}  // namespace openaclnn::cpu
