// Random integers, and permutations.
#include <algorithm>
#include <bit>

#include "cpu/dense/dense.h"
#include "cpu/random/draw.h"
#include "ops/generated/random.h"
#include "ops/random/float_format.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

bool is_in_range_of(DType dtype, int64_t value) {
  return is_float(dtype) ? std::abs(static_cast<double>(value)) <= FloatFormat::of(dtype).largest()
                         : Scalar(&value, ACL_INT64).fits(dtype);
}

// To an integer that the type holds exactly.
__int128_t rounded_down_to(DType dtype, __int128_t value) {
  if (!is_float(dtype)) return value;
  const auto magnitude = static_cast<uint64_t>(value < 0 ? -value : value);
  const int lost = 64 - std::countl_zero(magnitude) - FloatFormat::of(dtype).digits;
  return value & -(__int128_t{1} << std::max(lost, 0));
}

// The integers of [from, to) that no rounding takes out of it.
struct IntegerRange {
  IntegerRange(DType dtype, int64_t from, int64_t to)
      : first(-rounded_down_to(dtype, -__int128_t{from})), last(rounded_down_to(dtype, to - 1)) {}

  __int128_t first;
  __int128_t last;
};

}  // namespace

Status InplaceRandom::check() const {
  TRY(require_given(self));
  TRY(require_supported_dtype(plan, self));
  if (from >= to) return invalid("from is {} and to is {}, but from must be smaller", from, to);
  const DType dtype = self->dtype;
  const IntegerRange range(dtype, from, to);
  if (is_in_range_of(dtype, from) && is_in_range_of(dtype, to - 1) && range.first <= range.last)
    return kOk;
  return invalid("from is {} and to is {}, but that range must fit {}", from, to, dtype);
}

Status InplaceRandom::run() const {
  const IntegerRange range(self->dtype, from, to);
  const auto start = static_cast<uint64_t>(range.first);
  const auto size = static_cast<uint64_t>(range.last - range.first + 1);
  const auto make = [&](const uint32_t* words, std::byte* values, int64_t, int64_t count) {
    for (int64_t i = 0; i < count; ++i)
      reinterpret_cast<uint64_t*>(values)[i] = start + cpu::integer_below(size, words + 4 * i);
  };
  const cpu::DenseOutput dense(plan, self);
  cpu::draw({seed, offset}, {ACL_INT64, 4, make}, dense.view());
  dense.finish();
  return kOk;
}

Status Randperm::check() const {
  infer_dtype(*out, ACL_INT64);
  TRY(require_supported_dtype(plan, out));
  TRY(require_at_least({"n"}, n, 0));
  TRY(require_result_shape({n}, out));
  const DType dtype = out->dtype;
  const bool fits = is_float(dtype) ? n - 1 <= int64_t{1} << FloatFormat::of(dtype).digits
                                    : n == 0 || is_in_range_of(dtype, n - 1);
  return fits ? kOk : invalid("n is {}, but {} must hold every integer below it", n, dtype);
}

// Fisher and Yates's shuffle, from the inside out.
Status Randperm::run() const {
  const cpu::DenseOutput dense(plan, out, ACL_INT64);
  auto* const order = dense.elements<int64_t>();
  cpu::RandomCursor cursor({seed, offset}, 0);
  for (int64_t i = 0; i < n; ++i) {
    order[i] = i;
    std::swap(order[i], order[cursor.below(static_cast<uint64_t>(i) + 1)]);
  }
  dense.finish();
  return kOk;
}

}  // namespace openaclnn
