// Any convolution, as matrix products of blocks that each task unfolds for itself.
#pragma once

#include "cpu/convolution/convolution.h"

namespace openaclnn::cpu::spatial {

std::unique_ptr<PreparedConvolution> prepare_products(const ConvolutionProblem& problem);

}  // namespace openaclnn::cpu::spatial
