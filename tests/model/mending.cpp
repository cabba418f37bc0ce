#include "model/mending.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "model/handles.h"
#include "openaclnn/openaclnn.h"

namespace model {
namespace {

// Phase one needs no addresses.
Call without_memory(const Operator& op, const Example& example) {
  Call call{.op = &op};
  for (const ExampleArgument& given : example) {
    Argument& argument = call.arguments.emplace_back();
    argument.handle = given.is_null ? Handle::null : Handle::live;
    argument.numbers = given.numbers;
    for (const ExampleTensor& tensor : given.tensors)
      argument.tensors.push_back(row_major_tensor(tensor.dtype, tensor.shape));
  }
  return call;
}

// The numbers between the last pair of brackets.
Dims last_shape_in(std::string_view text) {
  Dims shape;
  const char* const end = text.data() + text.size();
  for (const char* next = &text[text.rfind('[')] + 1; next < end; next += std::size(", ") - 1) {
    int64_t extent = 0;
    const auto [rest, error] = std::from_chars(next, end, extent);
    if (error != std::errc() || extent < 0) break;
    shape.push_back(extent);
    next = rest;
    if (next == end || *next != ',') break;
  }
  return shape;
}

// Follows a message such as "...: out has shape [2], but the result has [3]".
bool follow(std::string_view message, const Operator& op, Example& example) {
  if (message.find(" has shape [") == std::string_view::npos) return false;
  for (size_t i = 0; i < example.size(); ++i) {
    for (size_t member = 0; member < example[i].tensors.size(); ++member) {
      std::string label = std::string(": ") + op.parameters[i].name;
      if (op.parameters[i].is_list()) label.append("[").append(std::to_string(member)) += ']';
      if (message.find(label + " has shape [") == std::string_view::npos) continue;
      const Dims wanted = last_shape_in(message);
      Dims& shape = example[i].tensors[member].shape;
      if (wanted == shape || wanted.size() > OPENACLNN_MAX_RANK) return false;
      shape = wanted;
      return true;
    }
  }
  return false;
}

}  // namespace

void mend_shapes(const Operator& op, Example& example) {
  for (int attempts = 8; attempts > 0; --attempts) {
    if (!follow(refusal_of_phase_one(without_memory(op, example)).value_or(""), op, example))
      return;
    limit_sizes(example);
  }
}

void limit_sizes(Example& example) {
  for (ExampleArgument& argument : example) {
    for (ExampleTensor& tensor : argument.tensors) {
      while (product(tensor.shape) > Wide{1} << 58) *std::ranges::max_element(tensor.shape) /= 2;
    }
  }
}

}  // namespace model
