// Counts of the elements in each of some bins.
#include <algorithm>
#include <cmath>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/maths/generated/reductions.h"
#include "cpu/reduce/reduce.h"
#include "ops/generated/reduce.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

// The type in which elements are placed in bins.
DType binned_type(DType dtype) { return is_float(dtype) ? cpu::computed_type(dtype) : ACL_DOUBLE; }

double extreme_of(const cpu::ReduceMaths& maths, const Operand& self) {
  return cpu::reduce({maths, binned_type(self->dtype)}, self).all()[0].real;
}

// In the type of the elements and in PyTorch's order, which decide the bin of one at an edge.
template <class T>
void count_in_bins(std::span<const T> elements, T low, T high, std::span<int64_t> counts) {
  const auto bins = static_cast<T>(counts.size());
  for (const T element : elements) {
    if (!(element >= low && element <= high)) continue;
    const T place = (element - low) * bins / (high - low);
    ++counts[std::min(place < bins ? static_cast<size_t>(place) : SIZE_MAX, counts.size() - 1)];
  }
}

}  // namespace

Status Bincount::check() const {
  TRY(require_given(out));
  TRY(require_supported_dtype(plan, self));
  TRY(require_rank_between(self, 1, 1));
  if (weights && info(weights->dtype).type_class > TypeClass::floating)
    return bad_type("weights has dtype {}, but needs a real type", weights->dtype);
  TRY(require_shape(weights, Extents(*self)));
  if (minlength < 0) return invalid("minlength is {}, but must not be negative", minlength);
  const DType result = weights && !self->empty() ? ACL_DOUBLE : ACL_INT64;
  return require_result(result, {std::max(out->count, minlength)}, out);
}

Status Bincount::run() const {
  const cpu::DenseInput dense(self, ACL_INT64);
  const std::span bins(dense.elements<const int64_t>(), static_cast<size_t>(self->count));
  for (Label label{"self", 0}; const int64_t bin : bins) {
    if (bin < 0 || bin >= out->count)
      return bad_index("{} is {}, but out has {} bins, which count from 0", label, bin, out->count);
    ++label.position;
  }

  const cpu::DenseInput dense_weights(weights, ACL_DOUBLE);
  const cpu::DenseOutput totals(plan, out, weights ? ACL_DOUBLE : ACL_INT64);
  cpu::fill_with_zeros(totals.view());
  if (const auto* weight = dense_weights.elements<const double>()) {
    for (const int64_t bin : bins) totals.elements<double>()[bin] += *weight++;
  } else {
    for (const int64_t bin : bins) ++totals.elements<int64_t>()[bin];
  }
  totals.finish();
  return kOk;
}

Status Histc::check() const {
  TRY(require_supported_dtype(plan, self));
  if (bins < 1) return invalid("bins is {}, but must be positive", bins);
  TRY(require_real({"min"}, min));
  TRY(require_real({"max"}, max));
  const double low = min.to_double();
  const double high = max.to_double();
  if (!std::isfinite(low) || !std::isfinite(high) || low > high)
    return invalid("min is {} and max is {}, but they must be finite and in order", min, max);
  return require_result(self->dtype, {bins}, out);
}

Status Histc::run() const {
  double low = min.to_double();
  double high = max.to_double();
  if (low == high && !self->empty()) {
    low = extreme_of(cpu::kSmallestElement, self);
    high = extreme_of(cpu::kLargestElement, self);
    if (!std::isfinite(low) || !std::isfinite(high))
      return invalid("self ranges from {} to {}, but the bins need a finite range", low, high);
  }
  const double margin = low == high ? 1 : 0;

  const cpu::DenseInput dense(self, binned_type(self->dtype));
  const cpu::DenseOutput counts(plan, out, ACL_INT64);
  cpu::fill_with_zeros(counts.view());
  cpu::with_computed_type(dense.view().dtype, [&]<class T>() {
    count_in_bins<T>({dense.elements<T>(), static_cast<size_t>(self->count)},
                     static_cast<T>(low - margin), static_cast<T>(high + margin),
                     {counts.elements<int64_t>(), static_cast<size_t>(bins)});
  });
  counts.finish();
  return kOk;
}

}  // namespace openaclnn
