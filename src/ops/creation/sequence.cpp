// Arange and Linspace.
#include <algorithm>
#include <cmath>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "ops/creation/element.h"
#include "ops/generated/creation.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

bool holds_integers(const Operand& out) {
  return info(out->dtype).type_class == TypeClass::integer;
}

// A number as the sequence in `out` uses it.
double as_used(const Scalar& number, const Operand& out) {
  return holds_integers(out) ? std::trunc(number.to_double()) : number.to_double();
}

Status require_finite(Label label, const Scalar& number, const Operand& out) {
  TRY(require_real(label, number));
  if (!std::isfinite(number.to_double()))
    return invalid("{} is {}, but must be finite", label, number);
  return holds_integers(out) ? require_convertible(label, number, ACL_INT64) : kOk;
}

// As in PyTorch, exact for integers. It stops at INT64_MAX. The step leads towards the end.
int64_t length_of(const Arange& call) {
  if (holds_integers(call.out)) {
    const __int128_t step = call.step.to_int64();
    const __int128_t distance = __int128_t{call.end.to_int64()} - call.start.to_int64();
    const __int128_t length = (distance + step - (step > 0 ? 1 : -1)) / step;
    return static_cast<int64_t>(std::clamp<__int128_t>(length, 0, INT64_MAX));
  }
  const double length =
      std::ceil((call.end.to_double() - call.start.to_double()) / call.step.to_double());
  return length < 0x1p63 ? static_cast<int64_t>(length) : INT64_MAX;
}

// `term(i)` gives element i, which is then cast.
template <class Term>
void write_sequence(const Plan& plan, const Operand& out, Term term) {
  using T = decltype(term(0));
  constexpr int64_t kBlock = 1024;
  const cpu::DenseOutput result(plan, out);
  const cpu::Parallel parallel(out->count, 16, kBlock * sizeof(T));
  parallel.run([&](int64_t first, int64_t end, std::byte* scratch) {
    T* const terms = reinterpret_cast<T*>(scratch);
    for (; first < end; first += kBlock) {
      const int64_t count = std::min(kBlock, end - first);
      for (int64_t i = 0; i < count; ++i) terms[i] = term(first + i);
      cpu::write_narrowed(result.view(), first, count, terms);
    }
  });
  result.finish();
}

}  // namespace

Status Arange::check() const {
  const bool is_whole =
      std::max({start.type_class(), end.type_class(), step.type_class()}) <= TypeClass::integer;
  infer_dtype(*out, is_whole ? ACL_INT64 : ACL_FLOAT);
  TRY(require_supported_dtype(plan, out));
  TRY(require_finite({"start"}, start, out));
  TRY(require_finite({"end"}, end, out));
  TRY(require_finite({"step"}, step, out));
  const double stride = as_used(step, out);
  if (stride == 0) return invalid("step is {}, but must not be 0 as {}", step, out->dtype);
  if (out->empty()) return kOk;
  if (stride > 0 ? end.to_double() < start.to_double() : end.to_double() > start.to_double())
    return invalid("step is {}, but must lead from start, {}, towards end, {}", step, start, end);
  return require_result_shape({out->lacks_shape ? length_of(*this) : out->count}, out);
}

Status Arange::run() const {
  if (holds_integers(out)) {
    const auto first = static_cast<uint64_t>(start.to_int64());
    const auto stride = static_cast<uint64_t>(step.to_int64());
    write_sequence(plan, out, [=](int64_t i) { return first + stride * static_cast<uint64_t>(i); });
  } else {
    const double first = start.to_double();
    const double stride = step.to_double();
    write_sequence(plan, out, [=](int64_t i) { return first + stride * static_cast<double>(i); });
  }
  return kOk;
}

Status Linspace::check() const {
  infer_dtype(*out, ACL_FLOAT);
  TRY(require_supported_dtype(plan, out));
  TRY(require_real({"start"}, start));
  TRY(require_real({"end"}, end));
  TRY(require_convertible({"start"}, start, out->dtype));
  TRY(require_convertible({"end"}, end, out->dtype));
  TRY(require_at_least({"steps"}, steps, 0));
  return require_result_shape({steps}, out);
}

Status Linspace::run() const {
  if (steps <= 1) {
    cpu::fill(*out, start);
    return kOk;
  }
  const auto bound = [&](const Scalar& number) {
    return (holds_integers(out) ? Element(number, out->dtype).scalar() : number).to_double();
  };
  const double first = bound(start);
  const double last = bound(end);
  const double stride = (last - first) / static_cast<double>(steps - 1);
  write_sequence(plan, out, [=, count = steps](int64_t i) {
    return i < count / 2 ? first + stride * static_cast<double>(i)
                         : last - stride * static_cast<double>(count - 1 - i);
  });
  return kOk;
}

}  // namespace openaclnn
