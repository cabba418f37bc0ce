// Finding a write that meets another access, among the operands of a whole call.
#pragma once

#include <optional>
#include <span>

#include "core/view.h"

namespace openaclnn {

struct ViewAccess {
  ViewAccess(const View& accessed, bool is_written)
      : range(accessed.range()), view(&accessed), writes(is_written) {}

  ByteRange range;
  const View* view;  // Not empty.
  bool writes;
};

struct Conflict {
  const View* written;
  const View* other;
};

// Sorts `accesses`.
std::optional<Conflict> find_conflict(std::span<ViewAccess> accesses);

}  // namespace openaclnn
