// What trains an embedding table. Embedding itself is among the gathers.
#include <algorithm>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/arithmetic.h"
#include "cpu/reduce/reduce.h"
#include "ops/generated/indexing.h"
#include "ops/indexing/transfer.h"
#include "ops/reduce/norm.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

// Each row of `grad`, divided by how often its index occurs.
cpu::Temporary divide_by_frequency(const View& grad, const Positions& rows, int64_t num_weights) {
  const cpu::Temporary occurrences(ACL_INT64, {num_weights});
  const cpu::Temporary divisors(ACL_INT64, Extents(rows.view()));
  cpu::fill_with_zeros(occurrences);
  cpu::assign(rows.view(), divisors);
  auto* const counts = occurrences.elements<int64_t>();
  const std::span values(divisors.elements<int64_t>(), static_cast<size_t>(divisors.count));
  for (const int64_t row : values) ++counts[row];
  for (int64_t& value : values) value = counts[value];

  cpu::Temporary quotients(cpu::computed_type(grad.dtype), Extents(grad));
  const Subview column = divisors.unsqueeze(divisors.rank);
  cpu::map(cpu::kDivTT, quotients.dtype, {grad, column}, quotients);
  return quotients;
}

Positions without_duplicates(const Positions& all) {
  const cpu::Temporary sorted(ACL_INT64, {all.view().count});
  cpu::assign(all.view(), sorted);
  auto* const first = sorted.elements<int64_t>();
  std::sort(first, first + sorted.count);
  cpu::Temporary distinct(ACL_INT64, {std::unique(first, first + sorted.count) - first});
  std::copy_n(first, distinct.count, distinct.elements<int64_t>());
  return Positions(std::move(distinct));
}

}  // namespace

Status EmbeddingDenseBackward::check() const {
  TRY(require_supported_dtype(plan, grad));
  TRY(require_index_dtype(indices));
  TRY(require_at_least({"numWeights"}, num_weights, 0));
  TRY(require_rank_between(grad, indices->rank + 1, indices->rank + 1));
  const int64_t width = grad->axes().back().extent;
  Extents shape(*indices);
  shape.push_back(width);
  TRY(require_shape(grad, shape));
  return require_result(grad->dtype, {num_weights, width}, out);
}

Status EmbeddingDenseBackward::run() const {
  Positions rows;
  TRY(rows.read(plan, {"indices"}, *indices, num_weights));
  if (out->empty()) return kOk;
  std::optional<cpu::Temporary> scaled;
  if (scale_grad_by_freq && !grad->empty())
    scaled.emplace(divide_by_frequency(*grad, rows, num_weights));

  const Extents shape{num_weights, grad->axes().back().extent};
  const auto select = [&](const View& table) { return Selection::along(table, 0, rows); };
  scatter_gradient(shape, grad->dtype, select, scaled ? *scaled : *grad, *out);
  if (padding_idx >= 0 && padding_idx < num_weights)
    cpu::fill_with_zeros(Subview(*out).reshape(shape).select(0, padding_idx));
  return kOk;
}

Status EmbeddingRenorm::check() const {
  TRY(require_supported_dtype(plan, self_ref));
  TRY(require_rank_between(self_ref, 2, 2));
  return require_index_dtype(indices);
}

Status EmbeddingRenorm::run() const {
  Positions named;
  TRY(named.read(plan, {"indices"}, *indices, self_ref->axes()[0].extent));
  if (indices->empty() || self_ref->empty()) return kOk;
  const Positions rows = without_duplicates(named);
  const auto select = [&](const View& table) { return Selection::along(table, 0, rows); };

  const int64_t width = self_ref->axes()[1].extent;
  const cpu::Temporary gathered(self_ref->dtype, {rows.view().count, width});
  gather(select(*self_ref), gathered);
  const cpu::DenseInput wide(gathered, ACL_DOUBLE);
  constexpr cpu::AxisSet kAlongRows = 1 << 1;
  const cpu::Totals norms =
      cpu::reduce({norm_of_order(norm_type), ACL_DOUBLE, kAlongRows, norm_type}, wide.view());
  cpu::Parallel(rows.view().count, 16 * width).run([&](int64_t first, int64_t end, std::byte*) {
    for (int64_t i = first; i < end; ++i) {
      const std::span row(wide.elements<double>() + i * width, static_cast<size_t>(width));
      if (const double norm = norms.all()[static_cast<size_t>(i)].real; norm > max_norm) {
        const double scale = max_norm / (norm + 1e-7);  // As in PyTorch.
        for (double& element : row) element *= scale;
      }
    }
  });
  scatter(*self_ref, select, wide.view(), Combine::assign, *self_ref);
  return kOk;
}

}  // namespace openaclnn
