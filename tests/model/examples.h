// Valid calls of the operators whose rules the model lacks, as the oracle's samplers drew them.
//
// A line has the operator's name and its arguments, with `|` between them and a space between the
// members of one. `-` is NULL, a scalar is `TYPE:VALUE`, and a tensor is `TYPE:EXTENT,EXTENT`, with
// `:LOW:HIGH` if its values must lie in that range, as indices do.
#pragma once

#include <optional>
#include <vector>

#include "model/call.h"

namespace model {

struct ExampleTensor {
  struct Range {
    int64_t low;
    int64_t high;
  };

  aclDataType dtype;
  Dims shape;
  std::optional<Range> values;
};

struct ExampleArgument {
  bool is_null = false;
  std::vector<ExampleTensor> tensors = {};
  std::vector<Number> numbers = {};
};

using Example = std::vector<ExampleArgument>;

// At least one.
const std::vector<Example>& examples_of(const Operator& op);

}  // namespace model
