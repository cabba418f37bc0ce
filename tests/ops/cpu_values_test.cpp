// The CPU back end's exact results, whatever the instruction set and the caller's floating point.
#include <cfenv>
#include <cmath>

#include "hooks/hooks.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

using CpuValues = CpuOnly;

Tensor all_patterns(aclDataType dtype) {
  std::vector<uint16_t> bits(65536);
  for (size_t i = 0; i < bits.size(); ++i) bits[i] = static_cast<uint16_t>(i);
  return tensor(bits).as(dtype);
}

std::vector<float> all_values(aclDataType dtype) {
  std::vector<float> values(65536);
  for (size_t i = 0; i < values.size(); ++i) values[i] = widen(dtype, static_cast<uint16_t>(i));
  return values;
}

Bytes narrowed(aclDataType dtype, const std::vector<float>& values, float subtrahend = 0) {
  std::vector<uint16_t> bits(values.size());
  for (size_t i = 0; i < bits.size(); ++i) bits[i] = narrow(dtype, values[i] - subtrahend);
  return bytes_of(bits);
}

void expect_on_every_instruction_set(const Call& call, const Bytes& expected) {
  const Tensor& out = call.last_output();
  on_every_instruction_set([&] {
    require(aclrtMemset(out.data, expected.size(), 0x5a, expected.size()));
    EXPECT_THAT(run(call), Succeeds());
    EXPECT_THAT(out, HoldsUpToNanPayloads(expected));
  });
}

void expect_cast(const Tensor& input, aclDataType dtype, const Bytes& expected) {
  SCOPED_TRACE(input);
  expect_on_every_instruction_set(stack_call({input}, 0, noise(dtype, {1, input.shape[0]})),
                                  expected);
}

// The tests below trust widen() and narrow().
TEST(HalfReference, KnowsTheLandmarks) {
  const struct {
    aclDataType dtype;
    uint16_t bits;
    float value;
  } landmarks[] = {{ACL_FLOAT16, 0x0001, 0x1p-24F}, {ACL_FLOAT16, 0x03ff, 0x3ffp-24F},
                   {ACL_FLOAT16, 0x0400, 0x1p-14F}, {ACL_FLOAT16, 0xbe00, -1.5F},
                   {ACL_FLOAT16, 0x7bff, 65504},    {ACL_FLOAT16, 0xfc00, -INFINITY},
                   {ACL_BF16, 0x0001, 0x1p-133F},   {ACL_BF16, 0x3f81, 0x1.02p0F},
                   {ACL_BF16, 0x8000, -0.0F},       {ACL_BF16, 0x7f7f, 0x1.fep127F}};
  for (const auto& [dtype, bits, value] : landmarks) {
    EXPECT_EQ(widen(dtype, bits), value);
    EXPECT_EQ(narrow(dtype, value), bits);
  }
}

TEST_F(CpuValues, SubScalarIsRightOnEveryHalfPattern) {
  const std::pair<aclDataType, std::vector<float>> cases[] = {
      {ACL_FLOAT16, {0, 1.5F, 0x3p-24F, -65504, INFINITY, NAN}},
      {ACL_BF16, {0, 0.1F, 0x1p-8F, 0x1p-134F, -0x1.ffp127F, -INFINITY, NAN}}};
  for (const auto& [dtype, scalars] : cases) {
    const std::vector<float> values = all_values(dtype);
    const Tensor x = all_patterns(dtype);
    const Tensor out = all_patterns(dtype);
    for (const float value : scalars) {
      SCOPED_TRACE(value);
      const Tensor scalar = tensor(dtype == ACL_BF16 ? ACL_FLOAT : dtype, {value});
      const Bytes expected = narrowed(dtype, values, value);
      expect_on_every_instruction_set(foreach_sub_scalar_call({x}, scalar, {out}), expected);
      const auto reversed = [](const Tensor& all) { return all.view({65536}, {-1}, 65535); };
      expect_on_every_instruction_set(
          foreach_sub_scalar_call({reversed(x)}, scalar, {reversed(out)}), expected);
    }
  }
}

// Rounding by adding to the bits would carry such a NaN into the sign, and truncation would make
// an infinity of one whose payload is all in the low bits.
TEST_F(CpuValues, NansOfAnyPayloadStayNans) {
  for (const uint32_t nan : {0x7fffffffU, 0xffffffffU, 0x7f800001U, 0xff808000U}) {
    const Tensor nans = tensor(std::vector<uint32_t>(67, nan)).as(ACL_FLOAT);
    const Bytes expected(134, 0xff);
    expect_cast(nans, ACL_FLOAT16, expected);
    expect_cast(nans, ACL_BF16, expected);
    expect_on_every_instruction_set(
        foreach_sub_scalar_call({counting(ACL_BF16, {67})}, nans.slice(0, 1),
                                {noise(ACL_BF16, {67})}),
        expected);
  }
}

// Adding the negated scalar, as vectors of FLOAT16 do, would flip it.
TEST_F(CpuValues, SubtractingANanKeepsItsSign) {
  for (const uint16_t nan : std::initializer_list<uint16_t>{0x7e00, 0xfe00}) {
    const Tensor nans = tensor(std::vector<uint16_t>(67, nan)).as(ACL_FLOAT16);
    on_every_instruction_set([&] {
      const Tensor x = counting(ACL_FLOAT16, {67});
      EXPECT_THAT(foreach_sub_scalar({x}, nans.slice(0, 1), {x}), Succeeds());
      EXPECT_THAT(x, HoldsBytes(nans.bytes()));
    });
  }
}

TEST_F(CpuValues, StackCastsEveryHalfPattern) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    const aclDataType other_half = dtype == ACL_BF16 ? ACL_FLOAT16 : ACL_BF16;
    const std::vector<float> values = all_values(dtype);
    const Tensor input = all_patterns(dtype);
    expect_cast(input, ACL_FLOAT, bytes_of(values));
    expect_cast(input, ACL_DOUBLE, bytes_of(std::vector<double>(values.begin(), values.end())));
    expect_cast(input, other_half, narrowed(other_half, values));
  }
}

TEST_F(CpuValues, StackRoundsFloatsAtAndAroundEveryTie) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    std::vector<float> inputs;
    std::vector<uint16_t> expected;
    const std::vector<float> values = all_values(dtype);
    for (size_t bits = 0; bits < values.size(); ++bits) {
      const float value = values[bits];
      if (!std::isfinite(value)) continue;
      const float step =
          std::isinf(values[bits + 1]) ? value - values[bits - 1] : values[bits + 1] - value;
      const float tie = value + step / 2;
      inputs.insert(inputs.end(),
                    {value, std::nextafter(tie, value), tie, std::nextafter(tie, step * INFINITY)});
      for (const size_t result : {bits, bits, bits + bits % 2, bits + 1})
        expected.push_back(static_cast<uint16_t>(result));
    }
    expect_cast(tensor(inputs), dtype, bytes_of(expected));
  }
}

TEST_F(CpuValues, PutAccumulatesOntoEveryHalfPattern) {
  const Tensor index = counting(ACL_INT32, {65536});
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    const Bytes expected = narrowed(dtype, all_values(dtype), -1.5F);
    on_every_instruction_set([&] {
      const Tensor self = all_patterns(dtype);
      EXPECT_THAT(put(self, index, tensor(dtype, {1.5}).view({65536}, {0}), true), Succeeds());
      EXPECT_THAT(self, HoldsUpToNanPayloads(expected));
    });
  }
}

#if defined(__x86_64__)
constexpr uint64_t kFlushToZero = 0x8040;  // FTZ and DAZ.
uint64_t control_bits() { return __builtin_ia32_stmxcsr() & ~0x3fU; }
void set_control_bits(uint64_t bits) { __builtin_ia32_ldmxcsr(static_cast<uint32_t>(bits)); }
#elif defined(__aarch64__)
constexpr uint64_t kFlushToZero = 0x1080000;  // FZ and FZ16.
uint64_t control_bits() {
  uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
void set_control_bits(uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
constexpr uint64_t kFlushToZero = 0;
uint64_t control_bits() { return static_cast<uint64_t>(std::fegetround()); }
void set_control_bits(uint64_t /*bits*/) {}
#endif

// Calls whose results depend on the rounding direction, on subnormals and on not trapping.
std::vector<Call> sensitive_calls() {
  const auto repeated = [](aclDataType dtype, const std::vector<double>& values) {
    std::vector<double> all;
    while (all.size() < 256) all.insert(all.end(), values.begin(), values.end());
    return tensor(dtype, all);
  };
  const auto subtract = [&](aclDataType dtype, const std::vector<double>& values,
                            const Tensor& scalar) {
    return foreach_sub_scalar_call({repeated(dtype, values)}, scalar, {noise(dtype, {256})});
  };
  const auto cast = [&](aclDataType from, const std::vector<double>& values, aclDataType to) {
    return stack_call({repeated(from, values)}, 0, noise(to, {1, 256}));
  };
  const auto accumulate = [&](aclDataType dtype, double tiny) {
    return put_call(repeated(dtype, {1, -1, tiny, INFINITY}), counting(ACL_INT32, {256}),
                    repeated(dtype, {tiny, tiny, tiny, -HUGE_VAL}), true);
  };
  const Call replace_nan = {
      "aclnnNanToNum",
      {{"self", {repeated(ACL_FLOAT, {NAN, 1})}}, {"out", {noise(ACL_FLOAT, {256})}, false, true}},
      [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
        return aclnnNanToNumGetWorkspaceSize(static_cast<aclTensor*>(handles[0]), 0x1p-149F, 0, 0,
                                             static_cast<aclTensor*>(handles[1]), size, executor);
      },
      aclnnNanToNum};
  return {replace_nan,
          subtract(ACL_FLOAT, {1, -1, 0x3p-149, 0x1p-149}, tensor<float>({0x1p-149F})),
          subtract(ACL_FLOAT16, {2048, -2048, 0x3p-24, 0x1p-24}, tensor(ACL_FLOAT16, {0x1p-24})),
          subtract(ACL_BF16, {1, -1, 0x3p-133, 0x1p-133}, tensor<float>({0x1p-133F})),
          cast(ACL_DOUBLE, {0.1, -0.1, 0x1p-140, 1e300}, ACL_FLOAT),
          cast(ACL_FLOAT, {0.1, -0.1, 0x1p-20, 1e30}, ACL_FLOAT16),
          cast(ACL_FLOAT, {0x1p-149, -0x1p-130}, ACL_DOUBLE),
          cast(ACL_FLOAT16, {0x1p-24, -0x1p-20}, ACL_FLOAT),
          cast(ACL_INT32, {0x1p24 + 1, 0x1p24 + 3}, ACL_FLOAT),
          accumulate(ACL_FLOAT, 0x1p-149),
          accumulate(ACL_DOUBLE, 0x1p-1074)};
}

TEST_F(CpuValues, SubnormalsAreKept) {
  const std::vector<double> x(67, 0x3p-149);
  expect_on_every_instruction_set(
      foreach_sub_scalar_call({tensor(ACL_FLOAT, x)}, tensor<float>({0x1p-149F}),
                              {noise(ACL_FLOAT, {67})}),
      encode(ACL_FLOAT, std::vector<double>(67, 0x2p-149)));
  expect_cast(tensor(x), ACL_FLOAT, encode(ACL_FLOAT, x));
  const Tensor self = tensor<double>({0x1p-1074});
  EXPECT_THAT(put(self, tensor<int32_t>({0}), self, true), Succeeds());
  EXPECT_THAT(self, Holds({0x2p-1074}));
}

TEST_F(CpuValues, TheCallersFloatingPointModeNeitherMattersNorChanges) {
  const std::pair<const char*, void (*)()> modes[] = {
      {"upward", [] { std::fesetround(FE_UPWARD); }},
      {"downward", [] { std::fesetround(FE_DOWNWARD); }},
      {"toward zero", [] { std::fesetround(FE_TOWARDZERO); }},
      {"flush to zero", [] { set_control_bits(control_bits() | kFlushToZero); }},
      {"trapping", [] {
         std::feclearexcept(FE_ALL_EXCEPT);
         feenableexcept(FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW);
       }}};
  std::vector<Bytes> expected;
  for (const Call& call : sensitive_calls()) {
    require(run(call).status);
    expected.push_back(call.last_output().bytes());
  }
  std::fenv_t usual;
  std::fegetenv(&usual);
  openaclnnTestShrinkThresholds(OPENACLNN_TEST_THREADED);
  uint32_t threads = 1;
  for (const auto& mode : modes) {
    SCOPED_TRACE(mode.first);
    // A new thread inherits the mode of its creator, so each mode gets to start one.
    const ThreadCount count(++threads);
    on_every_instruction_set([&] {
      const std::vector<Call> calls = sensitive_calls();
      for (size_t i = 0; i < calls.size(); ++i) {
        mode.second();
        const uint64_t before = control_bits();
        const Outcome outcome = run(calls[i]);
        const uint64_t after = control_bits();
        std::fesetenv(&usual);
        EXPECT_THAT(outcome, Succeeds());
        EXPECT_EQ(after, before);
        EXPECT_THAT(calls[i].last_output(), HoldsUpToNanPayloads(expected[i])) << "call " << i;
      }
    });
  }
  openaclnnTestShrinkThresholds(0);
}

}  // namespace
}  // namespace openaclnn::test
