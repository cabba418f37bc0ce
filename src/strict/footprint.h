// The very bytes that a view covers, without its gaps.
#pragma once

#include <algorithm>
#include <span>

#include "core/view.h"

namespace openaclnn::strict {

// A simple bound on some views: the bytes of `first`, and again every `pitch` bytes from there.
struct Rows {
  Rows joined(const Rows& other) const {
    return {{std::min(first.begin, other.first.begin), std::max(first.end, other.first.end)},
            pitch == other.pitch ? pitch : 0};
  }

  ByteRange first = {};
  int64_t pitch = 0;  // 0 if it tells nothing.
};

struct Footprint {
  // It borrows the view's axes. The 4-bit types count with their gaps.
  static Footprint of(const View& view) {
    if (view.contiguous || view.size == 0) return {view.range()};
    return {view.range(), view.axes(), view.size};
  }

  // Two layouts that take too long to decide count as apart. No two slices of one array do.
  bool meets(const Footprint& other) const;
  // With rows that stop at `end`.
  bool may_meet(const Rows& rows, uintptr_t end) const;
  // Of two with one range, it may fail to see that this has every byte of the other.
  bool covers(const Footprint& other) const;
  Rows rows() const;

  ByteRange range;  // Not empty.
  std::span<const Axis> axes = {};  // None if it has no gaps.
  int64_t width = 0;  // Of an element.
  int64_t unit = width;  // Of a stride.
};

}  // namespace openaclnn::strict
