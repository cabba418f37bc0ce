// The entries in the record of an operator that is a class of its typed arguments.
#pragma once

#include "core/plan.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/tile_buffer.h"

namespace openaclnn {

template <class Arguments>
Status check(const Plan& plan) {
  const cpu::DefaultFloatMode mode;
  return Arguments{plan}.check();
}

template <class Arguments>
Status run(const Plan& plan) {
  const cpu::DefaultFloatMode mode;
  cpu::TileMemory::reserve();  // So that no cast or copy needs to, after the first write.
  return Arguments{plan}.run();
}

}  // namespace openaclnn
