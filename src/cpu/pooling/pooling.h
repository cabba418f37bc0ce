// Pooling and its gradients. Tensors are row-major planes that do not overlap, and what is written
// is not empty. Each function allocates before it writes, and may throw std::bad_alloc.
#pragma once

#include "core/view.h"
#include "cpu/spatial/window.h"

namespace openaclnn::cpu::spatial {

struct Pooling {
  Window window;
  // The windows divide the input evenly. Only `input` and `output` of each axis count.
  bool is_adaptive = false;
  // What an average divides by: `divisor` unless that is 0, and otherwise the size of its window.
  int64_t divisor = 0;
  bool counts_padding = false;
};

// The index of a window that lies wholly in the padding, as a dilated one can.
inline constexpr int32_t kNoIndex = -1;

// `indices`, unless it is nullptr, receives the position of each maximum within its plane.
void max_pool(const Pooling& pooling, const View& input, const View& output, int32_t* indices);
void max_pool_gradient(const Window& window, const View& of_output, const int64_t* indices,
                       const View& of_input);

void average_pool(const Pooling& pooling, const View& input, const View& output);
void average_pool_gradient(const Pooling& pooling, const View& of_output, const View& of_input);

}  // namespace openaclnn::cpu::spatial
