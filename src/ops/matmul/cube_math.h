// cubeMathType only permits lower precision, so the CPU checks it and goes on.
#pragma once

#include "ops/rules.h"

namespace openaclnn {

inline Status require_cube_math_type(int8_t cube_math_type) {
  return require_between({"cubeMathType"}, cube_math_type, 0, 4);
}

}  // namespace openaclnn
