#include "core/chip.h"

#include <algorithm>
#include <initializer_list>

namespace openaclnn {

std::optional<Family> family_of(std::string_view soc_name) {
  const auto is = [&](std::string_view prefix, std::initializer_list<std::string_view> suffixes) {
    return soc_name.starts_with(prefix) &&
           std::ranges::count(suffixes, soc_name.substr(prefix.size())) != 0;
  };
  // Plain "Ascend910B" is a first-generation chip; only the numbered ones are A2.
  if (is("Ascend910", {"A", "B", "ProA", "ProB", "PremiumA"}) ||
      is("Ascend310P", {"1", "3", "5", "7"})) {
    return Family::atlas_training_inference;
  }
  if (is("Ascend310B", {"1", "2", "3", "4"})) return Family::atlas_200i_500_a2;
  if (is("Ascend910B", {"1", "2", "2C", "3", "4", "4-1"}) ||
      is("Ascend910_", {"9362", "9363", "9372", "9381", "9382", "9391", "9392"})) {
    return Family::atlas_a2_a3;
  }
  if (soc_name.starts_with("Ascend950PR_") || soc_name.starts_with("Ascend950DT_")) {
    return Family::ascend_950;
  }
  return std::nullopt;
}

}  // namespace openaclnn
