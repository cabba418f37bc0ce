// The entries in the record of an operator that is a class of its typed arguments.
#pragma once

#include "core/plan.h"
#include "cpu/engine/float_mode.h"

namespace openaclnn {

template <class Arguments>
Status check(const Plan& plan) {
  const cpu::DefaultFloatMode mode;
  return Arguments{plan}.check();
}

template <class Arguments>
Status run(const Plan& plan) {
  const cpu::DefaultFloatMode mode;
  return Arguments{plan}.run();
}

}  // namespace openaclnn
