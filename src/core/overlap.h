// The one rule for overlap: a result is as if its inputs had been read in full before it was
// written. An input that is the very elements of an elementwise result can be read in place, and
// any other that meets the result is copied first. Members of lists apply one after the other.
#pragma once

#include <optional>
#include <span>

#include "core/view.h"

namespace openaclnn {

enum class Overlap : uint8_t { none, in_place, partial };

inline Overlap overlap_of(const View& input, const View& out) {
  if (input.empty() || out.empty() || !input.range().meets(out.range())) return Overlap::none;
  return input.count == out.count && input.size == out.size && same_elements(input, out)
             ? Overlap::in_place
             : Overlap::partial;
}

struct Conflict {
  const View* written;
  const View* other;
};

// Finds an output that meets another operand. Without one, members can apply in any order. The i-th
// of each list in `paired` may be in place with the i-th output.
std::optional<Conflict> find_conflict(Views outputs, std::span<const Views> paired,
                                      std::span<const Views> unpaired = {});

}  // namespace openaclnn
