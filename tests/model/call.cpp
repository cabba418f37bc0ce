#include "model/call.h"

#include <sstream>

namespace model {
namespace {

template <typename Pointer, typename Arguments>
std::vector<Pointer> flatten(Arguments& arguments) {
  std::vector<Pointer> result;
  for (auto& argument : arguments) {
    for (auto& tensor : argument.tensors) result.push_back(&tensor);
  }
  return result;
}

std::string describe(const Dims& dims) {
  std::string text;
  for (const int64_t dim : dims) text += (text.empty() ? "" : ", ") + std::to_string(dim);
  return "(" + text + ")";
}

const char* describe(Handle handle) {
  constexpr const char* kNames[] = {"live", "NULL", "destroyed", "of the wrong kind", "foreign"};
  return kNames[static_cast<int>(handle)];
}

std::string describe(const Tensor& tensor) {
  if (tensor.handle != Handle::live) return describe(tensor.handle);
  std::ostringstream text;
  text << facts(tensor.dtype).name << ' ' << describe(tensor.shape) << " strides "
       << describe(tensor.strides) << " offset " << tensor.offset << " storage "
       << describe(tensor.storage) << " format " << tensor.format << " data 0x" << std::hex
       << tensor.data;
  return text.str();
}

std::string describe(const Number& number) {
  if (number.handle != Handle::live) return describe(number.handle);
  std::ostringstream text;
  text.precision(20);
  text << facts(number.dtype).name;
  if (number.kind() <= Kind::real) text << ' ' << value_of(number.value, number.dtype);
  return text.str();
}

template <typename Member>
void describe(std::ostream& text, const Parameter& parameter, const std::vector<Member>& members) {
  for (size_t i = 0; i < members.size(); ++i) {
    text << "\n  " << parameter.name;
    if (parameter.is_list() || members.size() > 1) text << '[' << i << ']';
    text << ": " << describe(members[i]);
  }
}

}  // namespace

std::vector<const Tensor*> Call::operands() const { return flatten<const Tensor*>(arguments); }

std::vector<Tensor*> Call::operands() { return flatten<Tensor*>(arguments); }

std::string describe(const Call& call) {
  std::ostringstream text;
  text << call.op->name;
  if (call.null_workspace_size) text << ", NULL workspaceSize";
  if (call.null_executor) text << ", NULL executor";
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Argument& argument = call.arguments[i];
    if (argument.handle != Handle::live) {
      text << "\n  " << call.parameter(i).name << ": " << describe(argument.handle);
    }
    describe(text, call.parameter(i), argument.tensors);
    describe(text, call.parameter(i), argument.numbers);
  }
  return text.str();
}

}  // namespace model
