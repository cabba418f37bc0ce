// The pass over Put's indices that comes before the first write.
#pragma once

#include <array>

#include "core/status.h"
#include "core/view.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// The bounds of each of a few stretches of the indices. They tell whether all are valid, and which
// stretches a thread that owns a part of the target can skip.
class IndexSurvey {
 public:
  struct Stretch {
    int64_t begin;
    int64_t end;
    Bounds bounds;
  };

  // Refuses the first index that is outside [0, limit). `index` is not empty.
  Status take(const View& index, int64_t limit);

  Bounds bounds() const { return bounds_; }
  std::span<const Stretch> stretches() const { return {stretches_.data(), count_}; }

 private:
  static constexpr int64_t kMaxStretches = 64;

  Bounds bounds_ = Bounds::none();
  size_t count_ = 0;
  std::array<Stretch, kMaxStretches> stretches_;
};

}  // namespace openaclnn::cpu
