// Reads a view in row-major order, as adjacent elements.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "cpu/engine/nest.h"
#include "cpu/engine/patch.h"
#include "cpu/engine/tile_buffer.h"

namespace openaclnn::cpu {

// Elements read at a time, whose buffers stay in the first-level cache.
inline constexpr int64_t kBatch = 1024;

class Reader {
 public:
  Reader(const View& view, int64_t position) : view_(view), position_(position) {
    if (!view.contiguous) cursor_.emplace(view, position);
  }

  // The next `count` elements: at most kBatch, unless the view is contiguous.
  const std::byte* next(int64_t count) {
    const int64_t size = view_.size;
    if (!cursor_) return view_.first() + std::exchange(position_, position_ + count) * size;
    for (int64_t done = 0; done < count;) {
      const int64_t run = std::min(cursor_->run(), count - done);
      copy_patch(kernels_, row_patch(buffer_.data() + done * size, cursor_->address(),
                                     {run, size, cursor_->step()}, size, false));
      cursor_->advance(run);
      done += run;
    }
    return buffer_.data();
  }

 private:
  const View& view_;
  const Kernels& kernels_ = current_kernels();
  int64_t position_;
  std::optional<Cursor> cursor_;
  TileBuffer buffer_{kBatch * view_.size};
};

}  // namespace openaclnn::cpu
