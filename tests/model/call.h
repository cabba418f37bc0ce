// An operator call as plain data.
#pragma once

#include <string>
#include <vector>

#include "aclnn/acl_meta.h"
#include "model/tensor.h"

namespace model {

enum class Operator { foreach_copy, foreach_sub_scalar, put, stack, zero };

inline constexpr Operator kOperators[] = {Operator::foreach_copy, Operator::foreach_sub_scalar,
                                          Operator::put, Operator::stack, Operator::zero};

struct Parameter {
  const char* name;
  bool is_list;
  bool is_input;
  bool is_output;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  // Those of the data, which leaves out Put's index and SubScalar's scalar.
  std::vector<aclDataType> dtypes;
};

const Signature& signature(Operator op);

// The members of a list, or a single tensor.
struct Argument {
  std::vector<Tensor> tensors;
  Handle list_handle = Handle::live;

  bool operator==(const Argument&) const = default;
};

struct Call {
  Operator op = Operator::zero;
  // One for each parameter of the signature.
  std::vector<Argument> arguments;
  int64_t dim = 0;
  bool accumulate = false;
  bool null_workspace_size = false;
  bool null_executor = false;
  // Passes NULL for row-major strides, and one handle for equal arguments.
  bool terse = false;

  const Tensor& tensor(size_t argument) const { return arguments[argument].tensors[0]; }
  // Every tensor, with lists flattened.
  std::vector<const Tensor*> operands() const;
  std::vector<Tensor*> operands();
};

std::string describe(const Tensor& tensor);
std::string describe(const Call& call);

}  // namespace model
