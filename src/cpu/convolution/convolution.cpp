#include "cpu/convolution/convolution.h"

#include "cpu/convolution/depthwise.h"
#include "cpu/convolution/products.h"

namespace openaclnn::cpu::spatial {

std::unique_ptr<PreparedConvolution> prepare_convolution(const ConvolutionProblem& problem) {
  return suits_depthwise(problem) ? prepare_depthwise(problem) : prepare_products(problem);
}

}  // namespace openaclnn::cpu::spatial
