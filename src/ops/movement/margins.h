// What a pad adds to both ends of an axis. A negative amount cuts elements off.
#pragma once

#include <algorithm>
#include <span>

#include "core/status.h"
#include "core/view.h"

namespace openaclnn {

struct Margins {
  // `pads` has a pair for each padded axis, the last axis first.
  Margins(std::span<const int64_t> pads, const View& input, size_t padded_axis)
      : axis(padded_axis),
        extent(input.axes()[axis].extent),
        before(pads[2 * (input.rank - 1 - axis)]),
        after(pads[2 * (input.rank - 1 - axis) + 1]) {}

  // What follows may overflow until this has passed.
  Status require_length(const char* name) const {
    int64_t total = 0;
    if (!__builtin_add_overflow(extent, after, &total) &&
        !__builtin_add_overflow(total, before, &total) && total >= 0) {
      return kOk;
    }
    return refuse(name, "the result needs a length from 0 up to that of INT64");
  }
  int64_t length() const { return extent + after + before; }

  // The part of the input that is not cut off. Its length is negative if too much is.
  int64_t first_kept() const { return -std::min<int64_t>(before, 0); }
  int64_t kept() const { return extent + std::min<int64_t>(after, 0) - first_kept(); }

  Status refuse(const char* name, const char* reason) const {
    return invalid("{} has {} and {} for axis {} of extent {}, but {}", name, before, after, axis,
                   extent, reason);
  }

  size_t axis;
  int64_t extent;
  int64_t before;
  int64_t after;
};

}  // namespace openaclnn
