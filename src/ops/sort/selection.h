// An operator that chooses positions along an axis, and gives those, their elements, or both.
#pragma once

#include "core/plan.h"
#include "cpu/sort/selector.h"

namespace openaclnn {

struct SortSelection {
  Status check() const;
  Status run() const;

  const Plan& plan;
  const View& self;  // The first parameter, or a view of its elements.
  int64_t dim;
  cpu::Selector selector;
  Operand values;  // Either may be absent.
  Operand indices;
  bool keepdim = true;
};

// Copies the elements of this size at `positions`, bit for bit.
void take_elements(const std::byte* from, int64_t size, std::span<const int64_t> positions,
                   std::byte* to);

}  // namespace openaclnn
