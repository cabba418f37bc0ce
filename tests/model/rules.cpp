#include "model/rules.h"

#include <limits>

#include "model/behaviour.h"

namespace model {
namespace {

constexpr Wide kMaxInt64 = std::numeric_limits<int64_t>::max();
constexpr Wide kMostElementsToRun = 1 << 18;

template <typename Predicate>
bool any_handle(const Call& call, Predicate predicate) {
  const auto holds = [&](const auto& member) { return predicate(member.handle); };
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Argument& argument = call.arguments[i];
    if (argument.handle == Handle::null && call.parameter(i).optional) continue;
    if (argument.handle != Handle::live
            ? holds(argument)
            : any(argument.tensors, holds) || any(argument.numbers, holds)) {
      return true;
    }
  }
  return false;
}

bool is_plain(aclFormat format) {
  return is_among(format, {ACL_FORMAT_ND, ACL_FORMAT_NC, ACL_FORMAT_NCL, ACL_FORMAT_NCHW,
                           ACL_FORMAT_NHWC, ACL_FORMAT_HWCN, ACL_FORMAT_NCDHW, ACL_FORMAT_NDHWC});
}

bool is_unbounded(const Tensor& t) { return count(t) == 0 || (t.shape.empty() && t.offset == 0); }

// Nothing says which bytes these types take. They pass only in an operand that is not used.
bool has_known_layout(const Tensor& t) {
  return !is_among(facts(t.dtype).type,
                   {ACL_DT_UNDEFINED, ACL_STRING, ACL_UINT1, ACL_FLOAT6_E3M2, ACL_FLOAT6_E2M3});
}

bool is_malformed(const Tensor& t) {
  if (any(t.shape, [](int64_t extent) { return extent < 0; }) || count(t) > kMaxInt64) return true;
  if (is_unbounded(t)) return false;
  const Interval span = element_span(t);
  if (span.begin < 0 || span.end - 1 > kMaxInt64) return true;
  return has_known_layout(t) && byte_span(t).end - t.data > kMaxInt64;
}

bool leaves_storage(const Tensor& t) {
  return !is_unbounded(t) && !t.storage.empty() && element_span(t).end > product(t.storage);
}

bool only_omits_offset(const Tensor& t, const Memory& memory) {
  const Block* block = memory.find(t.data);
  return element_span(t).end - t.offset <= product(t.storage) && block != nullptr &&
         block->space == Space::device &&
         (!has_known_layout(t) || block->span().contains(byte_span(t)));
}

bool has_bad_descriptor(const Call& call, const Memory& memory, bool on_cpu) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const bool takes_tiles = on_cpu && call.parameter(i).is_weight;
    const auto is_bad = [&](const Tensor& t) {
      if (!is_plain(t.format) && (!takes_tiles || t.format != ACL_FORMAT_FRACTAL_NZ)) return true;
      return is_malformed(t) || (leaves_storage(t) && !(on_cpu && only_omits_offset(t, memory)));
    };
    if (call.arguments[i].handle == Handle::live && any(call.arguments[i].tensors, is_bad))
      return true;
  }
  return false;
}

bool outputs_may_coincide(const Call& call) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (call.parameter(i).is_output() && any(call.arguments[i].tensors, [](const Tensor& t) {
          return count(t) != 0 && may_coincide(t);
        })) {
      return true;
    }
  }
  return false;
}

bool leaves_block(const Tensor& t, const Memory& memory) {
  const Block* block = memory.find(t.data);
  return block != nullptr && block->space != Space::host && !block->span().contains(byte_span(t));
}

bool has_bad_address(const Tensor& t, const Memory& memory, bool strict) {
  if (t.data % static_cast<uintptr_t>(size_of(component(t.dtype))) != 0) return true;
  const Block* block = memory.find(t.data);
  if ((strict || leaves_storage(t)) && (block == nullptr || block->space != Space::device))
    return true;
  return has_known_layout(t) && (byte_span(t).end > kAddressLimit || leaves_block(t, memory));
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

Refusals plan_refusals(const Call& call, const Memory& memory, const Settings& settings) {
  const auto only = [](aclnnStatus status) { return Refusals().when(true, status); };
  if (call.null_workspace_size || call.null_executor) return only(kNull);
  if (!settings.understood) return only(kInvalid);
  if (any_handle(call, [](Handle handle) { return handle == Handle::null; })) {
    return only(call.op->null_status);
  }
  if (any_handle(call, [](Handle handle) { return handle != Handle::live; })) return only(kInvalid);
  if (has_bad_descriptor(call, memory, settings.on_cpu)) return only(kInvalid);

  Refusals refusals = behaviour_of(*call.op).check(call, settings.product);
  if (any_operand(call, [](const Tensor& t) { return !has_known_layout(t) && leaves_storage(t); }))
    refusals.perhaps(kInvalid);  // It may or may not stay in its block.
  // Only the pages put their rules in an order.
  if (call.op->has_page && !refusals.none()) return refusals;
  return refusals.when(!call.op->output_may_coincide && outputs_may_coincide(call), kInvalid)
      .when(!call.op->has_page && any_operand(call, is_too_much_work), kInvalid);
}

aclnnStatus address_status(const Call& call, const Memory& memory, const Settings& settings) {
  if (any_operand(call, [](const Tensor& t) { return count(t) != 0 && t.data == 0; })) return kNull;
  const auto is_bad = [&](const Tensor& t) {
    return count(t) != 0 && has_bad_address(t, memory, settings.strict);
  };
  return any_operand(call, is_bad) ? kInvalid : 0;
}

bool is_safe_to_run(const Call& call, const Memory& memory) {
  return !any_operand(call, [&](const Tensor& t) {
    const Wide work = count(call.op->output_may_coincide ? without_broadcast_axes(t) : t);
    return work != 0 && (work > kMostElementsToRun || memory.find(byte_span(t)) == nullptr ||
                         leaves_block(t, memory));
  });
}

bool is_supported(const Call& call, aclDataType type) {
  return any(call.op->dtypes, [&](aclDataType supported) { return supported == type; });
}

bool is_supported(const Call& call, const std::vector<Tensor>& list) {
  return !any(list, [&](const Tensor& t) { return !is_supported(call, t.dtype); });
}

bool dtypes_differ(const std::vector<Tensor>& list) {
  return any(list, [&](const Tensor& t) { return t.dtype != list[0].dtype; });
}

bool is_too_much_work(const Tensor& tensor) {
  if (count(tensor) <= Wide{1} << 32) return false;
  const Interval span = element_span(tensor);
  return count(tensor) > span.end - span.begin;
}

}  // namespace model
