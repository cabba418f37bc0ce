#include "model/examples.h"

#include <cstdlib>
#include <map>
#include <string>
#include <string_view>

#include "model/mismatch.h"

namespace model {
namespace {

constexpr std::string_view kLines[] = {
#include "model/generated/examples.inc"
};

// An empty text has no parts.
std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(text.empty() ? 0 : 1);
  for (const char next : text) {
    if (next == separator) {
      parts.emplace_back();
    } else {
      parts.back() += next;
    }
  }
  return parts;
}

int64_t parse_integer(const std::string& text) { return std::strtoll(text.c_str(), nullptr, 10); }

aclDataType parse_dtype(const std::string& text) {
  return static_cast<aclDataType>(parse_integer(text));
}

ExampleTensor parse_tensor(const std::string& text) {
  const std::vector<std::string> fields = split(text, ':');
  ExampleTensor tensor{parse_dtype(fields[0]), {}, {}};
  for (const std::string& extent : split(fields[1], ','))
    tensor.shape.push_back(parse_integer(extent));
  if (fields.size() > 2) tensor.values = {parse_integer(fields[2]), parse_integer(fields[3])};
  return tensor;
}

Number parse_number(Form form, const std::string& text) {
  const std::vector<std::string> fields = split(text, ':');
  const aclDataType plain = form == Form::real || form == Form::float_array ? ACL_FLOAT : ACL_INT64;
  const aclDataType dtype = fields.size() > 1 ? parse_dtype(fields[0]) : plain;
  return {dtype, facts(dtype).kind >= Kind::real
                     ? from_double(std::strtod(fields.back().c_str(), nullptr), 0, dtype)
                     : from_integer(parse_integer(fields.back()), dtype)};
}

ExampleArgument parse_argument(const Parameter& parameter, const std::string& text) {
  if (text == "-") return {.is_null = true};
  ExampleArgument argument;
  for (const std::string& member : split(text, ' ')) {
    if (parameter.holds_tensors()) {
      argument.tensors.push_back(parse_tensor(member));
    } else {
      argument.numbers.push_back(parse_number(parameter.form, member));
    }
  }
  return argument;
}

std::vector<Example> parse_examples(const Operator& op) {
  std::vector<Example> examples;
  for (const std::string_view line : kLines) {
    if (!line.starts_with(op.name) || line[op.name.size()] != '|') continue;
    const std::vector<std::string> fields = split(line, '|');
    if (fields.size() != op.parameters.size() + 1) continue;  // The signature has changed since.
    Example& example = examples.emplace_back();
    for (size_t i = 1; i < fields.size(); ++i)
      example.push_back(parse_argument(op.parameters[i - 1], fields[i]));
  }
  return examples;
}

}  // namespace

const std::vector<Example>& examples_of(const Operator& op) {
  static std::map<std::string_view, std::vector<Example>> known;
  std::vector<Example>& examples = known[op.name];
  if (examples.empty()) examples = parse_examples(op);
  if (examples.empty())
    throw Mismatch(std::string(op.name) + " has no example: run scripts/checks/oracle --record");
  return examples;
}

}  // namespace model
