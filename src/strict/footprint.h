// The very bytes that a view covers, without its gaps.
#pragma once

#include <span>

#include "core/view.h"

namespace openaclnn::strict {

struct Footprint {
  // It borrows the view's axes. The 4-bit types count with their gaps.
  static Footprint of(const View& view) {
    if (view.contiguous || view.size == 0) return {view.range()};
    return {view.range(), view.axes(), view.size};
  }

  // Two layouts that take too long to decide count as apart. No two slices of one array do.
  bool meets(const Footprint& other) const;
  // Of two with one range, it may fail to see that this has every byte of the other.
  bool covers(const Footprint& other) const;

  ByteRange range;  // Not empty.
  std::span<const Axis> axes = {};  // None if it has no gaps.
  int64_t width = 0;  // Of an element.
  int64_t unit = width;  // Of a stride.
};

}  // namespace openaclnn::strict
