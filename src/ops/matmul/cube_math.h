// cubeMathType only permits lower precision, so the CPU checks it and goes on.
#pragma once

#include "core/status.h"

namespace openaclnn {

inline Status require_cube_math_type(int8_t cube_math_type) {
  if (cube_math_type >= 0 && cube_math_type <= 4) return kOk;
  return invalid("cubeMathType is {}, but must be from 0 to 4", int{cube_math_type});
}

}  // namespace openaclnn
