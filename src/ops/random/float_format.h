// Which numbers a float type holds.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/dtype.h"

namespace openaclnn {

struct FloatFormat {
  static FloatFormat of(DType dtype) {
    switch (dtype) {
      case ACL_FLOAT16:
        return {11, 15};
      case ACL_BF16:
        return {8, 127};
      case ACL_FLOAT:
        return {24, 127};
      default:
        return {53, 1023};
    }
  }

  double largest() const { return std::ldexp(2 - std::ldexp(1.0, 1 - digits), max_exponent); }
  // Of a finite number.
  double rounded_down(double value) const {
    const double spacing =
        std::ldexp(1.0, std::max(std::ilogb(value), 1 - max_exponent) + 1 - digits);
    return std::floor(value / spacing) * spacing;
  }

  int digits;
  int max_exponent;
};

}  // namespace openaclnn
