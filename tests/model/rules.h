// Which status each operator call should get: the rules that operators share.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "model/call.h"
#include "model/memory.h"
#include "model/refusals.h"

namespace model {

inline constexpr aclnnStatus kNull = 161001;
inline constexpr aclnnStatus kInvalid = 161002;
inline constexpr aclnnStatus kTiling = 561002;

// No range of bytes may end above this.
inline constexpr Wide kAddressLimit = Wide{1} << 57;

enum class Product { any, training, inference, atlas_200i, a2, a3, ascend_950 };

// The product that a value of OPENACLNN_SOC names, if it is understood.
std::optional<Product> product_of(std::string_view soc);

struct Settings {
  bool strict = false;
  Product product = Product::any;
  bool understood = true;
  bool on_cpu = true;
};

// What phase one may return.
Refusals plan_refusals(const Call& call, const Memory& memory, const Settings& settings);

// The status that a launch of a planned call gets for its addresses.
aclnnStatus address_status(const Call& call, const Memory& memory, const Settings& settings);

// Whether a planned call stays within `memory` and is small enough to run. The library must trust
// addresses that it did not hand out, and stride 0 makes vast views of a few bytes.
bool is_safe_to_run(const Call& call, const Memory& memory);

// The rest is for the files of operators/.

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
    return argument.handle == Handle::live && any(argument.tensors, predicate);
  });
}

// Whether the spec gives the operator this type, or the types of all these tensors.
bool is_supported(const Call& call, aclDataType type);
bool is_supported(const Call& call, const std::vector<Tensor>& list);

bool dtypes_differ(const std::vector<Tensor>& list);

// Over 2^32 elements, and more than it spans.
bool is_too_much_work(const Tensor& tensor);

inline bool has_rank_above_8(const Tensor& tensor) { return tensor.shape.size() > 8; }

inline bool is_old(Product product) {
  return product == Product::training || product == Product::inference;
}

// Whether the pages deny a product this type, whatever the operator.
inline bool lacks(Product product, aclDataType type) {
  return product == Product::atlas_200i || (is_old(product) && type == ACL_BF16);
}

}  // namespace model
