// The elementary functions of the CPU back end, against libm in DOUBLE.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <iomanip>
#include <random>

#include "support/support.h"

namespace openaclnn::test {
namespace {

using Numbers = std::vector<double>;

struct Format {
  aclDataType dtype;
  int digits;
  int min_exponent;  // Of the smallest normal number.
  double overflow;  // The power of two that an infinity stands in for.
  double allowed_ulp;
};

// A 16-bit float is a FLOAT result, rounded once.
constexpr Format kFloat = {ACL_FLOAT, 24, -126, 0x1p128, 4};
constexpr Format kFloat16 = {ACL_FLOAT16, 11, -14, 0x1p16, 0.5 + 4 * 0x1p-13};
constexpr Format kBFloat16 = {ACL_BF16, 8, -126, 0x1p128, 0.5 + 4 * 0x1p-16};
constexpr Format kDouble = {ACL_DOUBLE, 53, -1022, INFINITY, 4};

constexpr uint32_t kSeed = 16;

Numbers widened_patterns(aclDataType dtype) {
  Numbers values(65536);
  for (size_t i = 0; i < values.size(); ++i) values[i] = widen(dtype, static_cast<uint16_t>(i));
  return values;
}

// By bit pattern.
const Numbers& every_value(aclDataType dtype) {
  static const Numbers float16 = widened_patterns(ACL_FLOAT16);
  static const Numbers bfloat16 = widened_patterns(ACL_BF16);
  return dtype == ACL_FLOAT16 ? float16 : bfloat16;
}

Tensor every_pattern(aclDataType dtype, uint16_t step = 1) {
  std::vector<uint16_t> bits(65536);
  for (size_t i = 1; i < bits.size(); ++i) bits[i] = static_cast<uint16_t>(bits[i - 1] + step);
  return tensor(bits).as(dtype);
}

template <class T>
std::vector<T> elements_of(const Tensor& x) {
  const Bytes bytes = x.bytes();
  std::vector<T> elements(bytes.size() / sizeof(T));
  std::memcpy(elements.data(), bytes.data(), bytes.size());
  return elements;
}

Numbers values_of(const Tensor& x) {
  if (x.dtype == ACL_DOUBLE) return elements_of<double>(x);
  if (x.dtype == ACL_FLOAT) {
    const auto floats = elements_of<float>(x);
    return {floats.begin(), floats.end()};
  }
  const auto patterns = elements_of<uint16_t>(x);
  const Numbers& table = every_value(x.dtype);
  Numbers values(patterns.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = table[patterns[i]];
  return values;
}

// Each with both signs and both neighbours.
std::vector<float> special_values() {
  const std::vector<float> groups[] = {
      {0, 0x1p-126F, 0x1p-25F, 0x1p23F, 0x1p24F, INFINITY, NAN},
      // Where the method changes.
      {0.5F, float{M_SQRT1_2}, 0.75F, 1, float{M_SQRT2}, 2, 3, 4, 10, 10.1F, 20, 89, 90, 104,
       0x1p20F},
      // Where results become subnormal, 0 or infinite.
      {9.1945F, 10.0542F, 87.33655F, 88.72284F, 89.41599F, 103.97208F, 128, 149, 150},
      // Close to multiples of pi/2.
      {float{M_PI_2}, float{M_PI}, 4.712389F, 252.89821F, 52516.434F, 0x1.f37c8ap95F}};
  std::vector<float> values;
  for (const auto& group : groups) {
    for (const float value : group) {
      for (const float near : {std::nextafter(value, 0.0F), value, std::nextafter(value, INFINITY)})
        values.insert(values.end(), {near, -near});
    }
  }
  return values;
}

// One from each run of 2^16 bit patterns, and 16 times as many from 2^-4 to 2^4, where the
// functions bend.
std::vector<float> sampled_floats() {
  std::mt19937 random(kSeed);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  std::vector<float> values = special_values();
  for (uint32_t run = 0; run < 65536; ++run) {
    const float magnitude = std::abs(std::bit_cast<float>(run << 16));
    for (int i = magnitude >= 0x1p-4F && magnitude < 0x1p4F ? 16 : 1; i > 0; --i)
      values.push_back(std::bit_cast<float>(run << 16 | static_cast<uint16_t>(random())));
  }
  return values;
}

// NaN, infinities and zeros must be exact, and so must the sign.
bool is_close(double result, double truth, const Format& format) {
  if (std::isnan(truth) || std::isnan(result)) return std::isnan(truth) && std::isnan(result);
  if (std::signbit(result) != std::signbit(truth)) return false;
  if (truth == 0) return result == 0;
  if (std::abs(truth) >= format.overflow) return std::isinf(result);
  const int exponent = std::max(std::ilogb(truth), format.min_exponent);
  const double error = std::abs(std::min(std::abs(result), format.overflow) - std::abs(truth));
  return error <= std::ldexp(format.allowed_ulp, exponent + 1 - format.digits);
}

void expect_close(const Call& call, const Numbers& truths, const Format& format) {
  Invocation invocation(call);
  on_every_instruction_set([&] {
    const Tensor& out = call.last_output();
    const size_t size = truths.size() * static_cast<size_t>(size_of(out.dtype));
    require(aclrtMemset(out.data, size, 0x5a, size));
    require(invocation.plan());
    require(invocation.launch_and_wait());
    const Numbers results = values_of(out);
    for (size_t i = 0; i < truths.size(); ++i) {
      if (is_close(results[i], truths[i], format)) continue;
      testing::Message inputs;
      for (const Argument& argument : call.arguments) {
        if (!argument.is_output) inputs << " " << values_of(argument.tensors[0])[i];
      }
      FAIL() << std::setprecision(17) << call << " of" << inputs << " in " << name_of(format.dtype)
             << " is " << results[i] << ", not " << truths[i] << " (seed " << kSeed << ")";
    }
  });
}

Argument input(const char* name, const Tensor& x) { return {name, {x}, false, false}; }

Argument output_like(const Tensor& x) {
  return {"out", {tensor_of_bytes(x.dtype, x.bytes())}, false, true};
}

aclTensor* as_tensor(void* handle) { return static_cast<aclTensor*>(handle); }

struct Function {
  const char* name;
  decltype(&aclnnExpGetWorkspaceSize) phase_one;
  Call::PhaseTwo phase_two;
  double (*truth)(double);

  Call call(const Tensor& x) const {
    return {name,
            {input("self", x), output_like(x)},
            [this](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
              return phase_one(as_tensor(handles[0]), as_tensor(handles[1]), size, executor);
            },
            phase_two};
  }

  void expect_accurate(const Tensor& x, const Format& format) const {
    Numbers truths = values_of(x);
    for (double& value : truths) value = truth(value);
    expect_close(call(x), truths, format);
  }
};

double sigmoid(double x) {
  return x < 0 ? std::exp(x) / (1 + std::exp(x)) : 1 / (1 + std::exp(-x));
}

// Newton's method. From 0 it climbs to the root, since erf is concave there.
double erfinv(double y) {
  const long double target = std::abs(y);
  if (!(target < 1)) return target == 1 ? y * INFINITY : NAN;
  long double x = 0;
  long double step = 1;
  while (std::abs(step) > x * 0x1p-58L) {
    const long double rest = x < 1 ? target - std::erf(x) : std::erfc(x) - (1 - target);
    step = rest * std::exp(x * x) / M_2_SQRTPI;
    x += step;
  }
  return std::copysign(static_cast<double>(x), y);
}

#define FUNCTION(name, truth) \
  Function { #name, aclnn##name##GetWorkspaceSize, aclnn##name, truth }
const Function kFunctions[] = {
    FUNCTION(Acos, std::acos),   FUNCTION(Asin, std::asin),   FUNCTION(Atan, std::atan),
    FUNCTION(Cos, std::cos),     FUNCTION(Cosh, std::cosh),   FUNCTION(Erf, std::erf),
    FUNCTION(Erfc, std::erfc),   FUNCTION(Exp, std::exp),     FUNCTION(Expm1, std::expm1),
    FUNCTION(Log, std::log),     FUNCTION(Log10, std::log10), FUNCTION(Log1p, std::log1p),
    FUNCTION(Log2, std::log2),   FUNCTION(Sigmoid, sigmoid),  FUNCTION(Sin, std::sin),
    FUNCTION(Sinh, std::sinh),   FUNCTION(Tan, std::tan),     FUNCTION(Tanh, std::tanh),
    FUNCTION(Acosh, std::acosh), FUNCTION(Asinh, std::asinh), FUNCTION(Atanh, std::atanh),
    FUNCTION(Erfinv, erfinv),    FUNCTION(Exp2, std::exp2)};
#undef FUNCTION

class Elementary : public CpuOnly, public testing::WithParamInterface<Function> {};

INSTANTIATE_TEST_SUITE_P(, Elementary, testing::ValuesIn(kFunctions),
                         [](const auto& each) { return each.param.name; });

TEST_P(Elementary, IsWithinFourUlpInFloat) {
  static const std::vector<float> values = sampled_floats();
  GetParam().expect_accurate(tensor(values), kFloat);
}

TEST_P(Elementary, IsWithinFourUlpInDouble) {
  GetParam().expect_accurate(tensor(values_of(tensor(special_values()))), kDouble);
}

TEST_P(Elementary, RoundsOnceForEveryHalfValue) {
  for (const Format& format : {kFloat16, kBFloat16})
    GetParam().expect_accurate(every_pattern(format.dtype), format);
}

TEST_P(Elementary, ReachesItsLimitsExactly) {
  Format nearest = kFloat;
  nearest.allowed_ulp = 0.5;
  GetParam().expect_accurate(tensor<float>({-INFINITY, -0.0F, 0, INFINITY}), nearest);
}

// Threads cut a row at different places, which gives an element other neighbours.
TEST_P(Elementary, IgnoresNeighbouringElements) {
  std::vector<float> plain(1024);
  for (size_t i = 0; i < plain.size(); ++i) plain[i] = static_cast<float>(i) / 397;
  std::vector<float> mixed = plain;
  const float rare[] = {1e30F, NAN, -INFINITY, 1e-40F, -1};
  for (size_t i = 1; i < mixed.size(); i += 2) mixed[i] = rare[i % std::size(rare)];
  on_every_instruction_set([&] {
    const Call calls[] = {GetParam().call(tensor(plain)), GetParam().call(tensor(mixed))};
    for (const Call& call : calls) ASSERT_THAT(run(call), Succeeds());
    EXPECT_EQ(calls[0].last_output().view({512}, {2}).elements(),
              calls[1].last_output().view({512}, {2}).elements());
  });
}

using Power = CpuOnly;

void expect_powers(const Tensor& bases, const Tensor& exponents, const Format& format) {
  Numbers truths = values_of(bases);
  const Numbers y = values_of(exponents);
  for (size_t i = 0; i < truths.size(); ++i) truths[i] = std::pow(truths[i], y[i]);
  expect_close({"Pow",
                {input("self", bases), input("exponent", exponents), output_like(bases)},
                [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
                  return aclnnPowTensorTensorGetWorkspaceSize(
                      as_tensor(handles[0]), as_tensor(handles[1]), as_tensor(handles[2]), size,
                      executor);
                },
                aclnnPowTensorTensor},
               truths, format);
}

TEST_F(Power, HasTheCornersOfC) {
  const std::vector<float> values = special_values();
  std::vector<float> bases;
  std::vector<float> exponents;
  for (const float base : values) {
    bases.insert(bases.end(), values.size(), base);
    exponents.insert(exponents.end(), values.begin(), values.end());
  }
  expect_powers(tensor(bases), tensor(exponents), kFloat);
}

// Random exponents would give little but 0 and infinity, so these aim at each binade in turn.
TEST_F(Power, IsWithinFourUlpInFloat) {
  const std::vector<float> bases = sampled_floats();
  std::vector<float> exponents;
  for (const float base : bases) {
    const float binade = static_cast<float>(exponents.size() % 283) - 152.3F;
    const float exponent = binade / std::log2(std::abs(base));
    exponents.push_back(base < 0 ? std::round(exponent) : exponent);
  }
  expect_powers(tensor(bases), tensor(exponents), kFloat);
}

TEST_F(Power, RoundsOnceForEveryHalfValue) {
  for (const Format& format : {kFloat16, kBFloat16})
    expect_powers(every_pattern(format.dtype), every_pattern(format.dtype, 40503), format);
}

TEST_F(Power, IsExactWhereFloatHoldsTheResult) {
  std::vector<float> bases;
  std::vector<float> exponents;
  for (int base = -100; base <= 100; ++base) {
    for (int exponent = 0; exponent < 24 && std::pow(std::abs(base), exponent) < 0x1p24;
         ++exponent) {
      bases.push_back(static_cast<float>(base));
      exponents.push_back(static_cast<float>(exponent));
    }
  }
  Format exact = kFloat;
  exact.allowed_ulp = 0;
  expect_powers(tensor(bases), tensor(exponents), exact);
}

}  // namespace
}  // namespace openaclnn::test
