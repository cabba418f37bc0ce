// Which status each operator call should get.
#pragma once

#include <optional>
#include <string_view>

#include "model/call.h"
#include "model/memory.h"

namespace model {

// No range of bytes may end above this.
inline constexpr Wide kAddressLimit = Wide{1} << 57;

enum class Product { any, training, inference, atlas_200i, a2, a3, ascend_950 };

// The product that a value of OPENACLNN_SOC names, if it is understood.
std::optional<Product> product_of(std::string_view soc);

struct Settings {
  bool strict = false;
  Product product = Product::any;
  bool understood = true;
};

// The type that Stack's inputs meet in, if there is one.
std::optional<aclDataType> common_dtype(const std::vector<Tensor>& tensors);

// The status of phase one.
aclnnStatus plan_status(const Call& call, const Settings& settings);

// The status that a launch of a planned call gets for its addresses.
aclnnStatus address_status(const Call& call, const Memory& memory, const Settings& settings);

}  // namespace model
