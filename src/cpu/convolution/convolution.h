// A convolution relates three tensors, and each can be computed from the other two:
//
//   features = weight * unfold(image)        a convolution, or a transposed one's input gradient
//   image = fold(weight^T * features)        a transposed convolution, or an input's gradient
//   weight = features * unfold(image)^T      the weight's gradient
#pragma once

#include <memory>

#include "core/view.h"
#include "cpu/spatial/window.h"

namespace openaclnn::cpu::spatial {

struct ConvolutionShape {
  Window window;  // From a plane of the image to one of the features.
  int64_t batch = 0;
  int64_t groups = 0;
  int64_t image_channels = 0;  // Of one group.
  int64_t feature_channels = 0;  // Likewise.
};

enum class Unknown : uint8_t { features, image, weight };

// The tensors are row-major and not empty, and the unknown one meets no other. They are all DOUBLE,
// all INT64, or any mix of narrower floats, which are summed in FLOAT.
struct ConvolutionProblem : ConvolutionShape {
  Unknown unknown;
  View image;
  View weight;
  View features;
  const std::byte* bias = nullptr;  // For each channel of the unknown, in the type of the sums.
};

// It holds all the memory that it needs, so an operator can prepare several before it writes.
class PreparedConvolution {
 public:
  virtual ~PreparedConvolution() = default;
  virtual void run() const = 0;
};

// Throws std::bad_alloc.
std::unique_ptr<PreparedConvolution> prepare_convolution(const ConvolutionProblem& problem);

}  // namespace openaclnn::cpu::spatial
