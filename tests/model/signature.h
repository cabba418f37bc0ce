// What spec/ says of each operator. The table is in generated/.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "aclnn/acl_meta.h"

namespace model {

// The descriptors come first.
enum class Form {
  tensor,
  tensor_list,
  scalar,
  scalar_list,
  int_array,
  float_array,
  bool_array,
  string,
  flag,
  integer,
  data_type,
  real
};

enum class Role { input, output, in_place };

// As in spec/common.toml.
enum class Use {
  none,
  number,
  modular,
  coefficient,
  exponent,
  rounding,
  value,
  bound,
  divisor,
  setting,
  condition
};
enum class ResultType { common, floating, not_bool, only_float, boolean };

struct Parameter {
  const char* name;
  Form form;
  Role role;
  Use use = Use::none;
  bool per_member = false;
  bool optional = false;
  bool is_weight = false;

  bool is_descriptor() const { return form <= Form::bool_array; }
  bool holds_tensors() const { return form <= Form::tensor_list; }
  bool holds_scalars() const { return form == Form::scalar || form == Form::scalar_list; }
  bool is_list() const { return form == Form::tensor_list; }
  bool is_input() const { return role != Role::output; }
  bool is_output() const { return role != Role::input; }
};

// One argument of phase one, in the member that suits its form.
struct Passed {
  void* pointer = nullptr;
  int64_t integer = 0;
  double real = 0;
};

struct Operator {
  std::string_view name;
  // The stem of its file in spec/.
  std::string_view group;
  // Empty for an operator with rules of its own.
  std::string_view family;
  std::span<const Parameter> parameters;
  std::span<const aclDataType> dtypes;
  ResultType result = ResultType::common;
  bool has_page = false;
  bool output_may_coincide = false;
  bool sets_shape = false;
  aclnnStatus null_status;
  aclnnStatus (*plan)(const Passed* given, uint64_t* workspace_size, aclOpExecutor** executor);
  aclnnStatus (*launch)(void* workspace, uint64_t size, aclOpExecutor* executor,
                        aclrtStream stream);
};

std::span<const Operator> operators();

const Operator& operator_named(std::string_view name);
std::vector<const Operator*> operators_in(std::string_view group);

// A hash of the name, so it stays the same when operators are added.
uint32_t key_of(const Operator& op);

}  // namespace model
