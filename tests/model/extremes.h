// Values that no sensible program passes.
#pragma once

#include <limits>

#include "model/choices.h"
#include "model/tensor.h"

namespace model {

// Small, beside a power of two of either sign, at the limits of int64, or anything.
inline int64_t choose_integer(Choices& choices) {
  switch (choices.below(4)) {
    case 0:
      return choices.between(0, 11) - 3;
    case 1: {
      const uint64_t power = uint64_t{1} << choices.below(64);
      const uint64_t near = power + choices.below(5) - 2;
      return static_cast<int64_t>(choices.one_in(4) ? 0 - near : near);
    }
    case 2: {
      const int64_t limit = std::numeric_limits<int64_t>::max() >> choices.below(6);
      return choices.one_in(4) ? -limit - 1 : limit - choices.between(0, 3);
    }
    default:
      return choices.any<int64_t>();
  }
}

inline Dims choose_integers(Choices& choices, size_t count) {
  Dims values(count);
  for (int64_t& value : values) value = choose_integer(choices);
  return values;
}

// Mostly from -1 to `largest`, which takes in the gaps between members.
template <typename Enum>
Enum choose_enum(Choices& choices, int largest) {
  if (choices.one_in(8)) return static_cast<Enum>(choices.any<int32_t>());
  const int64_t value = choices.between(0, largest + 1);
  return static_cast<Enum>(value > largest ? -1 : value);
}

inline aclDataType choose_dtype(Choices& choices) {
  return choose_enum<aclDataType>(choices, ACL_FLOAT4_E1M2 + 1);
}

inline aclFormat choose_format(Choices& choices) {
  return choose_enum<aclFormat>(choices, ACL_FORMAT_FRACTAL_NZ_C0_8 + 1);
}

}  // namespace model
