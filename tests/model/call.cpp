#include "model/call.h"

#include <sstream>

namespace model {
namespace {

constexpr Parameter input(const char* name) { return {name, false, true, false}; }
constexpr Parameter input_list(const char* name) { return {name, true, true, false}; }
constexpr Parameter kOut = {"out", false, false, true};
constexpr Parameter kOutList = {"out", true, false, true};
constexpr Parameter kSelf = {"selfRef", false, true, true};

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

}  // namespace

const Signature& signature(Operator op) {
  static const Signature signatures[] = {
      {"aclnnForeachCopy",
       {input_list("x"), kOutList},
       {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT8, ACL_UINT8, ACL_INT16, ACL_UINT16, ACL_INT32,
        ACL_UINT32, ACL_INT64, ACL_DOUBLE, ACL_BOOL}},
      {"aclnnForeachSubScalar",
       {input_list("x"), input("scalar"), kOutList},
       {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32}},
      {"aclnnInplacePut",
       {kSelf, input("index"), input("source")},
       {ACL_FLOAT, ACL_BOOL, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE, ACL_INT8, ACL_INT16, ACL_INT32,
        ACL_INT64, ACL_UINT8, ACL_COMPLEX64, ACL_COMPLEX128}},
      {"aclnnStack",
       {input_list("tensors"), kOut},
       {ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64, ACL_UINT8, ACL_UINT16,
        ACL_UINT32, ACL_UINT64, ACL_BOOL, ACL_DOUBLE, ACL_COMPLEX64, ACL_COMPLEX128, ACL_BF16}},
      {"aclnnInplaceZero",
       {kSelf},
       {ACL_FLOAT, ACL_INT8, ACL_INT32, ACL_INT64, ACL_UINT8, ACL_FLOAT16, ACL_BOOL, ACL_DOUBLE,
        ACL_INT16, ACL_UINT16, ACL_COMPLEX128, ACL_COMPLEX64, ACL_BF16, ACL_FLOAT8_E5M2,
        ACL_FLOAT8_E4M3FN, ACL_HIFLOAT8, ACL_FLOAT4_E1M2, ACL_FLOAT4_E2M1}},
  };
  return signatures[static_cast<int>(op)];
}

std::vector<const Tensor*> Call::operands() const { return flatten<const Tensor*>(arguments); }

std::vector<Tensor*> Call::operands() { return flatten<Tensor*>(arguments); }

std::string describe(const Tensor& tensor) {
  if (tensor.handle != Handle::live) return describe(tensor.handle);
  std::ostringstream text;
  text << facts(tensor.dtype).name << ' ' << describe(tensor.shape) << " strides "
       << describe(tensor.strides) << " offset " << tensor.offset << " storage "
       << describe(tensor.storage) << " format " << tensor.format << " data 0x" << std::hex
       << tensor.data;
  return text.str();
}

std::string describe(const Call& call) {
  std::ostringstream text;
  text << signature(call.op).name;
  if (call.op == Operator::stack) text << ", dim " << call.dim;
  if (call.accumulate) text << ", accumulate";
  if (call.null_workspace_size) text << ", NULL workspaceSize";
  if (call.null_executor) text << ", NULL executor";
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = signature(call.op).parameters[i];
    const Argument& argument = call.arguments[i];
    if (argument.list_handle != Handle::live) {
      text << "\n  " << parameter.name << ": " << describe(argument.list_handle);
    }
    for (size_t member = 0; member < argument.tensors.size(); ++member) {
      text << "\n  " << parameter.name;
      if (parameter.is_list) text << '[' << member << ']';
      text << ": " << describe(argument.tensors[member]);
    }
  }
  return text.str();
}

}  // namespace model
