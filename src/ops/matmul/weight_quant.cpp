#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/matmul/quantised.h"
#include "cpu/pieces.h"
#include "ops/generated/matmul.h"
#include "ops/matmul/multiplication.h"
#include "ops/rules.h"

namespace openaclnn {

Status WeightQuantBatchMatmulV2::check() const {
  TRY(require_supported_dtypes(plan, {x, antiquant_scale, antiquant_offset, bias}));
  TRY(require_dtype(weight, {ACL_INT8, ACL_INT4}));
  TRY(require_absent(quant_scale));
  TRY(require_absent(quant_offset));
  TRY(require_rank_between(x, 2, 2));
  TRY(require_rank_between(weight, 2, 2));
  const int64_t depth = x->axes()[1].extent, columns = weight->axes()[1].extent;
  TRY(require_shape(weight, {depth, columns}));

  if (antiquant_group_size < 0)
    return invalid("antiquantGroupSize is {}, but must not be negative", antiquant_group_size);
  TRY(antiquant_group_size == 0
          ? require_broadcastable_to(antiquant_scale, {1, columns})
          : require_shape(antiquant_scale, {cpu::divide_up(depth, antiquant_group_size), columns}));
  TRY(require_shape(antiquant_offset, Extents(*antiquant_scale)));
  TRY(require_broadcastable_to(bias, {1, columns}));
  return require_result(x->dtype, {x->axes()[0].extent, columns}, y);
}

Status WeightQuantBatchMatmulV2::run() const {
  if (y->empty()) return kOk;
  const int64_t depth = x->axes()[1].extent, columns = weight->axes()[1].extent;
  const cpu::DenseOutput result(plan, y, ACL_FLOAT);
  const Subview sums = result.view().reshape({x->axes()[0].extent, columns});

  std::optional<cpu::QuantisedProduct> product;
  if (depth > 0) {
    const int64_t group = antiquant_group_size > 0 ? antiquant_group_size : depth;
    const auto by_group = [&](const View& view) {
      return cpu::Matrix::of(Subview(view).expand({cpu::divide_up(depth, group), columns}));
    };
    cpu::QuantisedWeight quantised = {*weight, group, by_group(*antiquant_scale)};
    if (antiquant_offset) quantised.offsets = by_group(*antiquant_offset);
    product.emplace(*x, quantised);
  }
  if (bias) {
    cpu::assign(*bias, sums);
  } else {
    cpu::fill_with_zeros(sums);
  }
  if (product) product->add_to(result.elements<float>());
  result.finish();
  return kOk;
}

}  // namespace openaclnn
