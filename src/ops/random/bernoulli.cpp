// Random bits: Bernoulli, and the masks of dropout. Each compares one word with a probability.
#include <algorithm>
#include <cmath>

#include "core/extents.h"
#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "cpu/pieces.h"
#include "cpu/random/draw.h"
#include "ops/generated/random.h"
#include "ops/value_rules.h"

namespace openaclnn {
namespace {

constexpr double kWordValues = 0x1p32;

Status require_chance(double p) {
  return p >= 0 && p <= 1 ? kOk : invalid("p is {}, but must be in [0, 1]", p);
}

// How many of the values of a word mean that the event happens: those below this.
uint64_t threshold_for(double p) { return static_cast<uint64_t>(std::ceil(p * kWordValues)); }

Status require_mask(const Operand& mask, int64_t bits) {
  TRY(require_dtype(mask, {ACL_UINT8}));
  const int64_t bytes = cpu::divide_up(bits, 8);
  TRY(describe_omitted(ACL_UINT8, {bytes}, mask));
  if (mask->count >= bytes) return kOk;
  return invalid("mask has {} bytes, but {} elements need {}", mask->count, bits, bytes);
}

template <class Call>
Status check_mask_generation(const Call& call) {
  TRY(require_chance(call.p));
  if (std::ranges::any_of(call.shape, [](int64_t extent) { return extent < 0; }))
    return invalid("shape is {}, but no extent may be negative", call.shape);
  return require_mask(call.mask, saturating_product(call.shape));
}

Status generate_mask(const Plan& plan, double p, cpu::RandomStream stream, const Operand& mask) {
  const uint64_t threshold = threshold_for(p);
  if (threshold > UINT32_MAX) {
    cpu::fill_with_zeros(*mask);
    return kOk;
  }
  const auto make = [&](const uint32_t* words, std::byte* bytes, int64_t, int64_t count) {
    cpu::bit_kernels().compare(words, 8 * cpu::in_whole_steps(count),
                               static_cast<uint32_t>(threshold), reinterpret_cast<uint8_t*>(bytes));
  };
  const cpu::DenseOutput dense(plan, mask, ACL_UINT8);
  cpu::draw(stream, {ACL_UINT8, 8, make}, dense.view());
  dense.finish();
  return kOk;
}

// `happens(word, position)` decides each element.
template <class Happens>
Status draw_events(const Plan& plan, cpu::RandomStream stream, const Operand& out,
                   Happens happens) {
  const auto make = [&](const uint32_t* words, std::byte* events, int64_t first, int64_t count) {
    for (int64_t i = 0; i < count; ++i)
      events[i] = static_cast<std::byte>(happens(words[i], first + i));
  };
  const cpu::DenseOutput dense(plan, out);
  cpu::draw(stream, {ACL_UINT8, 1, make}, dense.view());
  dense.finish();
  return kOk;
}

}  // namespace

Status InplaceBernoulli::check() const {
  TRY(require_given(self));
  TRY(require_supported_dtype(plan, self));
  TRY(require_real({"p"}, p));
  return require_chance(p.to_double());
}

Status InplaceBernoulli::run() const {
  return draw_events(plan, {seed, offset}, self,
                     [threshold = threshold_for(p.to_double())](uint32_t word, int64_t) {
                       return word < threshold;
                     });
}

Status InplaceBernoulliTensor::check() const {
  TRY(require_given(self));
  TRY(require_supported_dtype(plan, self));
  TRY(require_dtype(p, {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE}));
  return require_broadcastable_to(p, Extents(*self));
}

Status InplaceBernoulliTensor::run() const {
  TRY(require_probabilities(p));
  const cpu::DenseInput chances(Subview(*p).expand(Extents(*self)), cpu::computed_type(p->dtype));
  return cpu::with_computed_type(p->dtype, [&]<class T> {
    return draw_events(plan, {seed, offset}, self,
                       [each = chances.elements<T>()](uint32_t word, int64_t i) {
                         return word < each[i] * kWordValues;
                       });
  });
}

Status DropoutGenMask::check() const { return check_mask_generation(*this); }

Status DropoutGenMask::run() const { return generate_mask(plan, p, {seed, offset}, mask); }

Status DropoutGenMaskV2::check() const {
  TRY(require_supported_dtype(plan, {"dtype"}, dtype));
  return check_mask_generation(*this);
}

Status DropoutGenMaskV2::run() const { return generate_mask(plan, p, {seed, offset}, mask); }

Status DropoutDoMask::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_chance(p));
  TRY(require_mask(mask, self->count));
  return require_result(self->dtype, Extents(*self), out);
}

Status DropoutDoMask::run() const {
  constexpr int64_t kPiece = 2048;
  const int64_t elements = self->count;
  const double scale = p < 1 ? 1 / (1 - p) : 0;
  const cpu::DenseInput x(self);
  const cpu::DenseInput bits(mask, ACL_UINT8);
  const cpu::DenseOutput y(plan, out);
  const cpu::Parallel pieces(cpu::divide_up(elements, kPiece), 8 * kPiece, kPiece * sizeof(double));
  cpu::with_computed_type(self->dtype, [&]<class T> {
    pieces.run([&](int64_t first, int64_t end, std::byte* scratch) {
      T* const buffer = reinterpret_cast<T*>(scratch);
      for (int64_t at = first * kPiece; at < std::min(end * kPiece, elements); at += kPiece) {
        const int64_t count = std::min(kPiece, elements - at);
        T* const results = cpu::widened_place(y.view(), at, buffer);
        cpu::random_kernels<T>().drop(cpu::read_widened(x.view(), at, count, buffer),
                                      bits.elements<uint8_t>() + at / 8, results, count, scale);
        cpu::write_narrowed(y.view(), at, count, results);
      }
    });
  });
  y.finish();
  return kOk;
}

}  // namespace openaclnn
