#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/pieces.h"
#include "ops/generated/pooling.h"
#include "ops/pooling/pooling_rules.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

using spatial::Pooling;

// The mask of a plane has 32 bytes for each tap and each 16 results, and 32 more for each tap.
Status require_mask(const Operand& self, const spatial::Window& window, const Operand& mask) {
  TRY(require_dtype(mask, {ACL_INT8}));
  Extents shape = Extents(*self).slice(0, self->rank - 2);
  shape.push_back(window.taps());
  shape.push_back(32 * (cpu::divide_up(window.outputs(), 16) + 1));
  TRY(describe_omitted(ACL_INT8, shape, mask));
  return require_shape(mask, shape);
}

// These templates take any form that has the arguments they name.
template <class Call>
Status check_maximum(const Call& call, size_t rank) {
  Pooling pooling;
  TRY(find_windows(call, rank, pooling));
  if (pooling.window.inputs() > INT32_MAX)
    return unimplemented("self has shape {}, with over {} elements in a plane",
                         Shape{call.self->axes()}, INT32_MAX);
  if constexpr (requires { call.mask; }) TRY(require_mask(call.self, pooling.window, call.mask));
  if constexpr (requires { call.grad_output; }) {
    if constexpr (requires { call.indices; }) {
      TRY(require_index_dtype(call.indices));
      TRY(require_shape(call.indices, pooled_shape(call.self, pooling)));
    }
    return check_pooling_gradient(call.plan, call.grad_output, call.self, pooling, call.out);
  } else {
    if constexpr (requires { call.indices; })
      TRY(require_result(ACL_INT64, pooled_shape(call.self, pooling), call.indices));
    return check_pooled(call.plan, call.self, pooling, call.out);
  }
}

void write_maxima(const Plan& plan, const Pooling& pooling, const Operand& self, const Operand& out,
                  int32_t* indices) {
  const cpu::DenseInput input(self);
  const cpu::DenseOutput output(plan, out, self->dtype);
  spatial::max_pool(pooling, input.view(), output.view(), indices);
  output.finish();
}

template <class Call>
Status run_maximum(const Call& call, size_t rank) {
  if (call.out->empty()) return kOk;
  Pooling pooling;
  TRY(find_windows(call, rank, pooling));
  if constexpr (requires { call.indices; }) {
    const cpu::DenseOutput indices(call.plan, call.indices, ACL_INT32);
    write_maxima(call.plan, pooling, call.self, call.out, indices.elements<int32_t>());
    indices.finish();
  } else {
    write_maxima(call.plan, pooling, call.self, call.out, nullptr);
  }
  return kOk;
}

Status route_gradient(const Plan& plan, const spatial::Window& window, const Operand& grad_output,
                      const char* name, const View& indices, const Operand& out) {
  const cpu::DenseInput widened(indices, ACL_INT64);
  const std::span targets(widened.elements<const int64_t>(), static_cast<size_t>(indices.count));
  const int64_t plane_size = window.inputs();
  for (const int64_t& target : targets) {
    if (target < spatial::kNoIndex || target >= plane_size) {
      return bad_index("index {} of {} is {}, but a plane of self has {} elements",
                       &target - targets.data(), name, target, plane_size);
    }
  }
  const cpu::DenseInput of_output(grad_output);
  const cpu::DenseOutput of_input(plan, out, grad_output->dtype);
  spatial::max_pool_gradient(window, of_output.view(), targets.data(), of_input.view());
  of_input.finish();
  return kOk;
}

template <class Call>
Status run_maximum_gradient(const Call& call, size_t rank) {
  if (call.out->empty()) return kOk;
  Pooling pooling;
  TRY(find_windows(call, rank, pooling));
  return route_gradient(call.plan, pooling.window, call.grad_output, "indices", *call.indices,
                        call.out);
}

// The indices behind a mask. A kernel of one tap leaves no room for them, and needs none.
class MaskedIndices : public cpu::Temporary {
 public:
  MaskedIndices(const spatial::Window& window, int64_t results)
      : Temporary(ACL_INT32, {results}),
        planes_(results / window.outputs()),
        stored_(window.taps() > 1 ? window.outputs() * size : 0) {}

  void store(const Subview& mask) const {
    cpu::fill_with_zeros(mask);
    cpu::assign(as_bytes(), stored_part(mask));
  }
  void load(const Subview& mask) const { cpu::assign(stored_part(mask), as_bytes()); }

 private:
  Subview as_bytes() const { return {data, ACL_INT8, {planes_, stored_}}; }
  Subview stored_part(const Subview& mask) const {
    return mask.reshape({planes_, mask.count / planes_}).narrow(1, 0, stored_);
  }

  int64_t planes_;
  int64_t stored_;  // Bytes for each plane.
};

void locate_single_taps(const spatial::Window& window, const MaskedIndices& indices) {
  const auto& [depth, height, width] = window.slides;
  auto* index = indices.elements<int32_t>();
  for (int64_t row = 0; row < indices.count / width.output; ++row) {
    const int64_t start = height.source(row % height.output, 0) * width.input;
    for (int64_t position = 0; position < width.output; ++position)
      *index++ = static_cast<int32_t>(start + width.source(position, 0));
  }
}

}  // namespace

Status MaxPool2dWithMask::check() const { return check_maximum(*this, 2); }

Status MaxPool2dWithMask::run() const {
  if (out->empty()) return kOk;
  Pooling pooling;
  TRY(find_windows(*this, 2, pooling));
  const MaskedIndices indices(pooling.window, out->count);
  const cpu::DenseOutput dense_mask(plan, mask, ACL_INT8);
  write_maxima(plan, pooling, self, out, indices.elements<int32_t>());
  indices.store(dense_mask.view());
  dense_mask.finish();
  return kOk;
}

Status MaxPool2dWithMaskBackward::check() const { return check_maximum(*this, 2); }

Status MaxPool2dWithMaskBackward::run() const {
  if (out->empty()) return kOk;
  Pooling pooling;
  TRY(find_windows(*this, 2, pooling));
  const MaskedIndices indices(pooling.window, grad_output->count);
  if (pooling.window.taps() == 1) {
    locate_single_taps(pooling.window, indices);
  } else {
    indices.load(cpu::DenseInput(mask, ACL_INT8).view());
  }
  return route_gradient(plan, pooling.window, grad_output, "mask", indices, out);
}

Status MaxPool::check() const { return check_maximum(*this, 2); }
Status MaxPool::run() const { return run_maximum(*this, 2); }

Status MaxPool2dWithIndices::check() const { return check_maximum(*this, 2); }
Status MaxPool2dWithIndices::run() const { return run_maximum(*this, 2); }

Status MaxPool2dWithIndicesBackward::check() const { return check_maximum(*this, 2); }
Status MaxPool2dWithIndicesBackward::run() const { return run_maximum_gradient(*this, 2); }

Status MaxPool3dWithArgmax::check() const { return check_maximum(*this, 3); }
Status MaxPool3dWithArgmax::run() const { return run_maximum(*this, 3); }

Status MaxPool3dWithArgmaxBackward::check() const { return check_maximum(*this, 3); }
Status MaxPool3dWithArgmaxBackward::run() const { return run_maximum_gradient(*this, 3); }

Status AdaptiveMaxPool2d::check() const { return check_maximum(*this, 2); }
Status AdaptiveMaxPool2d::run() const { return run_maximum(*this, 2); }

Status AdaptiveMaxPool2dBackward::check() const { return check_maximum(*this, 2); }
Status AdaptiveMaxPool2dBackward::run() const { return run_maximum_gradient(*this, 2); }

Status AdaptiveMaxPool3d::check() const { return check_maximum(*this, 3); }
Status AdaptiveMaxPool3d::run() const { return run_maximum(*this, 3); }

Status AdaptiveMaxPool3dBackward::check() const { return check_maximum(*this, 3); }
Status AdaptiveMaxPool3dBackward::run() const { return run_maximum_gradient(*this, 3); }

}  // namespace openaclnn
