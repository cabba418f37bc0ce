// The uniform and the normal distribution.
#include <cmath>

#include "core/broadcast.h"
#include "cpu/dense/dense.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/arithmetic.h"
#include "cpu/random/draw.h"
#include "ops/creation/element.h"
#include "ops/generated/random.h"
#include "ops/random/float_format.h"
#include "ops/value_rules.h"

namespace openaclnn {
namespace {

// Calls `make(kernels, words, values, count)` for the type that `out` is computed in.
template <class Make>
void draw_floats(cpu::RandomStream stream, const View& out, Make make) {
  cpu::with_computed_type(out.dtype, [&]<class T> {
    const auto make_piece = [&](const uint32_t* words, std::byte* values, int64_t, int64_t count) {
      make(cpu::random_kernels<T>(), words, reinterpret_cast<T*>(values),
           cpu::in_whole_steps(count));
    };
    cpu::draw(stream, {cpu::computed_type(out.dtype), sizeof(T) / 4, make_piece}, out);
  });
}

void draw_normal(cpu::RandomStream stream, double mean, double deviation, const View& out) {
  draw_floats(stream, out,
              [&](const auto& kernels, const uint32_t* words, auto* values, int64_t n) {
                kernels.normal(words, values, n, mean, deviation);
              });
}

Status fill_normal(const Plan& plan, cpu::RandomStream stream, float mean, float deviation,
                   const Operand& out) {
  const cpu::DenseOutput dense(plan, out);
  draw_normal(stream, mean, deviation, dense.view());
  dense.finish();
  return kOk;
}

// `out` gives the shape, which each tensor of parameters is broadcast to.
Status check_normal(const Plan& plan, std::initializer_list<Operand> parameters,
                    const Operand& out) {
  TRY(require_supported_dtypes(plan, parameters));
  Broadcast common;  // The next rule refuses a parameter that does not fit.
  for (const Operand& parameter : parameters) common.include(*parameter);
  TRY(describe_omitted((*parameters.begin())->dtype, Extents(common.axes()), out));
  for (const Operand& parameter : parameters)
    TRY(require_broadcastable_to(parameter, Extents(*out)));
  return require_supported_dtype(plan, out);
}

Status scale_normal(cpu::RandomStream stream, const View& mean, const View& deviation,
                    const View& out) {
  const cpu::Temporary standard(cpu::computed_type(out.dtype), Extents(out));
  draw_normal(stream, 0, 1, standard);
  cpu::map(cpu::kAddcmulTTTS, standard.dtype, {mean, deviation, standard, whole_number(1)}, out);
  return kOk;
}

}  // namespace

Status InplaceUniform::check() const {
  TRY(require_given(self));
  TRY(require_supported_dtype(plan, self));
  if (!(from <= to))
    return invalid("from is {} and to is {}, but from must not be larger", from, to);
  const double largest = FloatFormat::of(self->dtype).largest();
  if (from >= -largest && to <= largest && to - from <= largest) return kOk;
  return invalid("from is {} and to is {}, but both and their difference must fit {}", from, to,
                 self->dtype);
}

Status InplaceUniform::run() const {
  // Limits that the type holds, so that no rounding can pass them.
  const FloatFormat format = FloatFormat::of(self->dtype);
  cpu::UniformRange range{from, to - from, from, from};
  if (from < to) {
    const double lowest = -format.rounded_down(-from);
    const double highest = format.rounded_down(std::nextafter(to, from));
    if (lowest <= highest) range = {from, to - from, lowest, highest};
  }
  const cpu::DenseOutput dense(plan, self);
  draw_floats({seed, offset}, dense.view(),
              [&](const auto& kernels, const uint32_t* words, auto* values, int64_t count) {
                kernels.uniform(words, values, count, range);
              });
  dense.finish();
  return kOk;
}

Status InplaceNormal::check() const {
  TRY(require_given(self));
  TRY(require_not_negative({"std"}, std));
  return require_supported_dtype(plan, self);
}

Status InplaceNormal::run() const { return fill_normal(plan, {seed, offset}, mean, std, self); }

Status NormalFloatFloat::check() const {
  TRY(require_given(out));
  TRY(require_not_negative({"std"}, std));
  return require_supported_dtype(plan, out);
}

Status NormalFloatFloat::run() const { return fill_normal(plan, {seed, offset}, mean, std, out); }

Status NormalTensorFloat::check() const {
  TRY(require_not_negative({"std"}, std));
  return check_normal(plan, {mean}, out);
}

Status NormalTensorFloat::run() const {
  return scale_normal({seed, offset}, *mean, view_of_number({&std, ACL_FLOAT}), *out);
}

Status NormalFloatTensor::check() const { return check_normal(plan, {std}, out); }

Status NormalFloatTensor::run() const {
  TRY(require_no_negatives(std));
  return scale_normal({seed, offset}, view_of_number({&mean, ACL_FLOAT}), *std, *out);
}

Status NormalTensorTensor::check() const { return check_normal(plan, {mean, std}, out); }

Status NormalTensorTensor::run() const {
  TRY(require_no_negatives(std));
  return scale_normal({seed, offset}, *mean, *std, *out);
}

}  // namespace openaclnn
