#include "model/rules.h"

#include <algorithm>
#include <limits>

namespace model {
namespace {

constexpr aclnnStatus kNull = 161001;
constexpr aclnnStatus kInvalid = 161002;
constexpr aclnnStatus kTiling = 561002;
constexpr aclnnStatus kInnerNull = 561103;
constexpr Wide kMaxInt64 = std::numeric_limits<int64_t>::max();

template <typename T>
bool is_among(const T& value, std::initializer_list<T> values) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

template <typename Range, typename Predicate>
bool any(const Range& range, Predicate predicate) {
  return std::any_of(range.begin(), range.end(), predicate);
}

template <typename Predicate>
bool any_operand(const Call& call, Predicate predicate) {
  return any(call.arguments, [&](const Argument& argument) {
    return argument.list_handle == Handle::live && any(argument.tensors, predicate);
  });
}

template <typename Predicate>
bool any_handle(const Call& call, Predicate predicate) {
  return any(call.arguments, [&](const Argument& a) { return predicate(a.list_handle); }) ||
         any_operand(call, [&](const Tensor& t) { return predicate(t.handle); });
}

bool is_malformed(const Tensor& t) {
  if (!is_among(t.format, {ACL_FORMAT_ND, ACL_FORMAT_NC, ACL_FORMAT_NCL, ACL_FORMAT_NCHW,
                           ACL_FORMAT_NHWC, ACL_FORMAT_HWCN, ACL_FORMAT_NCDHW, ACL_FORMAT_NDHWC})) {
    return true;
  }
  if (any(t.shape, [](int64_t extent) { return extent < 0; }) || count(t) > kMaxInt64) return true;
  if (count(t) == 0 || (t.shape.empty() && t.offset == 0)) return false;
  const Interval span = element_span(t);
  if (span.begin < 0 || span.end - 1 > kMaxInt64) return true;
  if (byte_span(t).end - t.data > kMaxInt64) return true;
  return !t.storage.empty() && span.end > product(t.storage);
}

bool product_has(Product product, Operator op, aclDataType type) {
  if (product == Product::any) return true;
  if (product == Product::atlas_200i) return false;
  const bool old = product == Product::training || product == Product::inference;
  if (old && type == ACL_BF16) return false;
  switch (op) {
    case Operator::foreach_copy:
      return !old;
    case Operator::foreach_sub_scalar:
      return product == Product::a2 || product == Product::a3;
    case Operator::put:
      return !old || facts(type).kind != Kind::complex;
    case Operator::stack:
      return true;
    case Operator::zero:
      return product == Product::ascend_950 || facts(type).kind != Kind::opaque;
  }
  return false;
}

bool is_supported(const Tensor& t, Operator op, Product product) {
  return any(signature(op).dtypes, [&](aclDataType type) { return type == t.dtype; }) &&
         product_has(product, op, t.dtype);
}

bool has_rank_above_8(const Tensor& t) { return t.shape.size() > 8; }

bool dtypes_differ(const std::vector<Tensor>& list) {
  return any(list, [&](const Tensor& t) { return t.dtype != list[0].dtype; });
}

aclnnStatus foreach_status(const Call& call, Product product) {
  const std::vector<Tensor>& x = call.arguments.front().tensors;
  const std::vector<Tensor>& out = call.arguments.back().tensors;
  const Tensor* scalar = call.op == Operator::foreach_sub_scalar ? &call.tensor(1) : nullptr;

  // A product that lacks the operator refuses empty lists too.
  if (!product_has(product, call.op, ACL_FLOAT)) return kInvalid;
  if (any_operand(call, [&](const Tensor& t) { return !is_supported(t, call.op, product); })) {
    return kInvalid;
  }
  if (scalar && scalar->dtype == ACL_BF16) return kInvalid;
  if (!x.empty() && !out.empty() && x[0].dtype != out[0].dtype) return kInvalid;
  if (scalar && !x.empty() && scalar->dtype != (x[0].dtype == ACL_BF16 ? ACL_FLOAT : x[0].dtype)) {
    return kInvalid;
  }
  if (dtypes_differ(x) || dtypes_differ(out)) return kTiling;
  if (x.size() != out.size()) return scalar ? kTiling : kInvalid;
  if (any_operand(call, has_rank_above_8)) return kTiling;
  if (scalar && count(*scalar) != 1) return kTiling;
  for (size_t i = 0; i < x.size(); ++i) {
    if (count(out[i]) < count(x[i])) return kTiling;
  }
  return 0;
}

bool is_bounded_work(const Tensor& t) {
  if (count(t) <= Wide{1} << 32) return true;
  const Interval span = element_span(t);
  return count(t) <= span.end - span.begin;
}

bool put_is_valid(const Call& call, Product product) {
  const Tensor& self = call.tensor(0);
  const Tensor& index = call.tensor(1);
  const Tensor& source = call.tensor(2);
  return is_supported(self, call.op, product) && is_among(index.dtype, {ACL_INT32, ACL_INT64}) &&
         source.dtype == self.dtype && !any_operand(call, has_rank_above_8) &&
         count(index) == count(source) && (count(self) != 0 || count(index) == 0) &&
         is_bounded_work(index) && is_bounded_work(source);
}

bool stack_is_valid(const Call& call, Product product) {
  const std::vector<Tensor>& inputs = call.arguments[0].tensors;
  const Tensor& out = call.tensor(1);
  if (any_operand(call, [&](const Tensor& t) { return !is_supported(t, call.op, product); })) {
    return false;
  }
  const std::optional<aclDataType> common = common_dtype(inputs);
  if (!common || facts(*common).kind > facts(out.dtype).kind) return false;
  Dims shape = inputs[0].shape;
  const auto rank = static_cast<int64_t>(shape.size());
  if (rank > 7 || call.dim < -(rank + 1) || call.dim > rank) return false;
  if (any(inputs, [&](const Tensor& t) { return t.shape != shape; })) return false;
  shape.insert(shape.begin() + (call.dim < 0 ? call.dim + rank + 1 : call.dim),
               static_cast<int64_t>(inputs.size()));
  return out.shape == shape;
}

bool zero_is_valid(const Call& call, Product product) {
  if (!is_supported(call.tensor(0), call.op, product)) return false;
  return is_bounded_work(without_broadcast_axes(call.tensor(0)));
}

aclnnStatus operator_status(const Call& call, Product product) {
  if (call.op == Operator::put) return put_is_valid(call, product) ? 0 : kInvalid;
  if (call.op == Operator::stack) return stack_is_valid(call, product) ? 0 : kInvalid;
  if (call.op == Operator::zero) return zero_is_valid(call, product) ? 0 : kInvalid;
  return foreach_status(call, product);
}

bool outputs_may_coincide(const Call& call) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (signature(call.op).parameters[i].is_output &&
        any(call.arguments[i].tensors,
            [](const Tensor& t) { return count(t) != 0 && may_coincide(t); })) {
      return true;
    }
  }
  return false;
}

bool has_bad_address(const Tensor& t, const Memory& memory, bool strict) {
  if (t.data % static_cast<uintptr_t>(size_of(component(t.dtype))) != 0) return true;
  if (byte_span(t).end > kAddressLimit) return true;
  const Block* block = memory.find(t.data);
  if (strict && (block == nullptr || block->space != Space::device)) return true;
  return block != nullptr && block->space != Space::host && !block->span().contains(byte_span(t));
}

}  // namespace

std::optional<Product> product_of(std::string_view soc) {
  const auto is = [&](std::string_view prefix, std::initializer_list<std::string_view> suffixes) {
    return soc.starts_with(prefix) && is_among(soc.substr(prefix.size()), suffixes);
  };
  if (soc.empty()) return Product::any;
  if (is("Ascend910", {"A", "B", "ProA", "ProB", "PremiumA"})) return Product::training;
  if (is("Ascend310P", {"1", "3", "5", "7"})) return Product::inference;
  if (is("Ascend310B", {"1", "2", "3", "4"})) return Product::atlas_200i;
  if (is("Ascend910B", {"1", "2", "2C", "3", "4", "4-1"})) return Product::a2;
  if (is("Ascend910_93", {"62", "63", "72", "81", "82", "91", "92"})) return Product::a3;
  if (soc.starts_with("Ascend950PR_") || soc.starts_with("Ascend950DT_")) {
    return Product::ascend_950;
  }
  return std::nullopt;
}

std::optional<aclDataType> common_dtype(const std::vector<Tensor>& tensors) {
  if (tensors.empty()) return std::nullopt;
  std::optional<aclDataType> common = tensors[0].dtype;
  for (const Tensor& tensor : tensors) {
    if (common) common = promote(*common, tensor.dtype);
  }
  return common;
}

aclnnStatus plan_status(const Call& call, const Settings& settings) {
  if (call.null_workspace_size || call.null_executor) return kNull;
  if (!settings.understood) return kInvalid;
  if (any_handle(call, [](Handle handle) { return handle == Handle::null; })) {
    return call.op == Operator::stack ? kInnerNull : kNull;
  }
  if (any_handle(call, [](Handle handle) { return handle != Handle::live; })) return kInvalid;
  if (any_operand(call, is_malformed)) return kInvalid;
  if (const aclnnStatus status = operator_status(call, settings.product)) return status;
  return call.op != Operator::zero && outputs_may_coincide(call) ? kInvalid : 0;
}

aclnnStatus address_status(const Call& call, const Memory& memory, const Settings& settings) {
  if (any_operand(call, [](const Tensor& t) { return count(t) != 0 && t.data == 0; })) return kNull;
  const auto is_bad = [&](const Tensor& t) {
    return count(t) != 0 && has_bad_address(t, memory, settings.strict);
  };
  return any_operand(call, is_bad) ? kInvalid : 0;
}

}  // namespace model
