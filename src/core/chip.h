// The Ascend chips that OPENACLNN_SOC can name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace openaclnn {

// Products that support the same operators and types.
enum class Family : uint8_t {
  atlas_training_inference,
  atlas_200i_500_a2,
  atlas_a2_a3,
  ascend_950
};

struct Chip {
  const char* name;
  Family family;
};

std::optional<Family> family_of(std::string_view soc_name);

}  // namespace openaclnn
