// A convolution in which each channel is a group. Its matrices would have one row, so the vectors
// run across channels instead: a few planes are interleaved, and then any window is plain loops.
#pragma once

#include <span>

#include "cpu/convolution/convolution.h"
#include "cpu/convolution/unfold.h"
#include "cpu/maths/by_target.h"

namespace openaclnn::cpu::spatial {

bool suits_depthwise(const ConvolutionProblem& problem);
std::unique_ptr<PreparedConvolution> prepare_depthwise(const ConvolutionProblem& problem);

inline constexpr int64_t kBundledChannels = 8;

struct TapRun : Run {
  int64_t tap;
};

// Each array has kBundledChannels floats for each element of a plane.
struct Bundle {
  std::span<const TapRun> runs;
  int64_t stride;
  float* image;
  float* weight;
  float* features;
};

// Each adds to one of the arrays, and reads the others.
struct DepthwiseKernels {
  void (*add_to_features)(const Bundle&);
  void (*add_to_image)(const Bundle&);
  void (*add_to_weight)(const Bundle&);
};

extern const ByTarget<DepthwiseKernels> kDepthwiseKernels;

}  // namespace openaclnn::cpu::spatial
