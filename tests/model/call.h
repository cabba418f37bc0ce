// An operator call as plain data.
#pragma once

#include <string>
#include <vector>

#include "model/signature.h"
#include "model/tensor.h"

namespace model {

// A scalar, an item of an array or a string, or an argument that is passed by value.
struct Number {
  aclDataType dtype = ACL_INT64;
  Element value{};
  Handle handle = Handle::live;

  Kind kind() const { return facts(dtype).kind; }
  bool operator==(const Number&) const = default;
};

inline Number integer(int64_t value) { return {ACL_INT64, from_integer(value, ACL_INT64)}; }

struct Argument {
  // The members of a list, or a single tensor.
  std::vector<Tensor> tensors = {};
  // Likewise for every other form.
  std::vector<Number> numbers = {};
  // That of a list or an array.
  Handle handle = Handle::live;

  bool operator==(const Argument&) const = default;
};

struct Call {
  const Operator* op = nullptr;
  // One for each parameter.
  std::vector<Argument> arguments = {};
  bool null_workspace_size = false;
  bool null_executor = false;
  // Passes NULL for row-major strides, and one handle for equal arguments.
  bool terse = false;

  const Parameter& parameter(size_t argument) const { return op->parameters[argument]; }
  const std::vector<Tensor>& list(size_t argument) const { return arguments[argument].tensors; }
  const Tensor& tensor(size_t argument) const { return list(argument)[0]; }
  const Number& number(size_t argument) const { return arguments[argument].numbers[0]; }
  int64_t integer(size_t argument) const {
    return static_cast<int64_t>(to_integer(number(argument).value, ACL_INT64));
  }
  // Every tensor, with lists flattened.
  std::vector<const Tensor*> operands() const;
  std::vector<Tensor*> operands();
};

std::string describe(const Call& call);

}  // namespace model
