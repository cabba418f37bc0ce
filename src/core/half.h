// The two 16-bit float types. Narrowing rounds to nearest-even, and no conversion depends on the
// processor's floating-point mode.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace openaclnn {

struct Float16 {
  uint16_t bits;

  static Float16 from(float value) {
    const auto wide = std::bit_cast<uint32_t>(value);
    return {static_cast<uint16_t>((wide >> 16 & 0x8000) | narrow_magnitude(wide & 0x7FFFFFFF))};
  }

  float to_float() const {
    const uint32_t magnitude = bits & 0x7FFFU;
    const uint32_t normal = (magnitude << 13) + (magnitude >= 0x7C00 ? 2 : 1) * kBiasDifference;
    // Subnormals are normal as floats, so this product is exact.
    const uint32_t wide = magnitude >= 0x400
                              ? normal
                              : std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    return std::bit_cast<float>((bits & 0x8000U) << 16 | wide);
  }

 private:
  static constexpr uint32_t kBiasDifference = (127U - 15) << 23;

  static uint32_t shift_rounding(uint32_t value, uint32_t places) {
    return (value + (1U << (places - 1)) - 1 + (value >> places & 1)) >> places;
  }

  static uint32_t narrow_magnitude(uint32_t wide) {
    const uint32_t exponent = wide >> 23;
    if (exponent < 127 - 14) [[unlikely]] {
      return shift_rounding((wide & 0x7FFFFF) | 0x800000, std::min(126 - exponent, 25U));
    }
    const uint32_t infinity_or_nan = wide > 0x7F800000 ? 0x7E00 : 0x7C00;
    return std::min(shift_rounding(wide - kBiasDifference, 13), infinity_or_nan);
  }
};

struct BFloat16 {
  uint16_t bits;

  static BFloat16 from(float value) {
    const auto wide = std::bit_cast<uint32_t>(value);
    // Rounding could carry a NaN into infinity or across the sign.
    const bool nan = (wide & 0x7FFFFFFF) > 0x7F800000;
    return {
        static_cast<uint16_t>((nan ? wide | 0x400000 : wide + 0x7FFF + (wide >> 16 & 1)) >> 16)};
  }

  float to_float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

}  // namespace openaclnn
