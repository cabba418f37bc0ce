// What the arguments of a pooling operator say about its windows.
#pragma once

#include "cpu/pooling/pooling.h"
#include "ops/spatial/window_rules.h"

namespace openaclnn {

struct MaxPool;

struct PoolingKernel {
  PerAxis size;
  PerAxis stride;  // If it is empty, the size.
  PerAxis padding;  // If it is empty, 0.
  PerAxis dilation;  // If it is empty, 1.
  bool ceil_mode;
};

// Each of these checks the rank and the planes of `self`, which has `rank` spatial axes.
Status find_pooling(const Operand& self, size_t rank, const PoolingKernel& kernel,
                    spatial::Pooling& pooling);
Status find_adaptive_pooling(const Operand& self, size_t rank, std::span<const int64_t> output_size,
                             spatial::Pooling& pooling);
// For a gradient, which knows the size of the result only from `grad_output`.
Status find_adaptive_pooling(const Operand& self, size_t rank, const Operand& grad_output,
                             spatial::Pooling& pooling);

// For any form, by the arguments that it has.
template <class Call>
Status find_windows(const Call& call, size_t rank, spatial::Pooling& pooling) {
  if constexpr (requires { call.divisor; }) {
    pooling.divisor = call.divisor;
    pooling.counts_padding = call.count_include_pad;
  }
  if constexpr (requires { call.kernel; }) {
    PoolingKernel kernel{{"kernel", call.kernel},
                         {"stride", call.stride},
                         {"padding", call.padding},
                         {},
                         call.ceil_mode};
    if constexpr (requires { call.dilation; }) kernel.dilation = {"dilation", call.dilation};
    return find_pooling(call.self, rank, kernel, pooling);
  } else if constexpr (requires { call.output_size; }) {
    return find_adaptive_pooling(call.self, rank, call.output_size, pooling);
  } else {
    return find_adaptive_pooling(call.self, rank, call.grad_output, pooling);
  }
}
// Its arguments have other names.
Status find_windows(const MaxPool& call, size_t rank, spatial::Pooling& pooling);

Extents pooled_shape(const Operand& self, const spatial::Pooling& pooling);

Status check_pooled(const Plan& plan, const Operand& self, const spatial::Pooling& pooling,
                    const Operand& out);
Status check_pooling_gradient(const Plan& plan, const Operand& grad_output, const Operand& self,
                              const spatial::Pooling& pooling, const Operand& out);

}  // namespace openaclnn
