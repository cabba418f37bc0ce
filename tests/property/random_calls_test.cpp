// Random calls must write exactly the model's bytes, however the kernels are run.
//
// OPENACLNN_TEST_SEED gives the first seed and OPENACLNN_TEST_CASES the number of seeds.

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "acl/acl.h"
#include "hooks/hooks.h"
#include "model/generator.h"
#include "model/mismatch.h"
#include "model/trial.h"
#include "model/values.h"
#include "openaclnn/openaclnn.h"

namespace model {
namespace {

constexpr uint32_t kEveryThreshold =
    OPENACLNN_TEST_ALL & ~(OPENACLNN_TEST_OTHER_MACHINE | OPENACLNN_TEST_CROWDED);

uint64_t number_from_environment(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

// For each instruction set: as shipped, with every special path forced, and a random mixture.
std::vector<Conditions> choose_conditions(Choices& choices) {
  const bool on_cpu = std::string_view(openaclnnGetBackend()) == "cpu";
  std::vector<Conditions> all;
  for (const char* instruction_set : supported_instruction_sets()) {
    all.push_back({instruction_set, choices.among({1U, 2U}), 0});
    all.push_back({instruction_set, choices.among({2U, 3U, 4U}),
                   choices.among({kEveryThreshold, OPENACLNN_TEST_ALL})});
    Conditions mixture = {instruction_set, choices.among({1U, 1U, 3U}),
                          static_cast<uint32_t>(choices.between(1, OPENACLNN_TEST_ALL))};
    if (on_cpu) {
      mixture.rounding = choices.among(kRoundingModes);
      mixture.flushes_subnormals = choices.one_in(2);
    }
    all.push_back(mixture);
  }
  return all;
}

// Returns whether the call was one that succeeds.
bool try_seed(Operator op, uint64_t seed) {
  std::vector<uint8_t> bytes(4096);
  Random random(seed);
  fill_with_noise(bytes, random);
  Choices choices(bytes);
  Arena arena;
  const int64_t budget = choices.among({200, 2'000, 8'000, 40'000});
  Trial trial(generate_call({op, budget}, choices, arena), arena, {.strict = openaclnnIsStrict()});
  for (const Conditions& conditions : choose_conditions(choices)) trial.run(conditions);
  return trial.should_succeed();
}

using RandomCalls = testing::TestWithParam<Operator>;

TEST_P(RandomCalls, MatchTheModel) {
  const uint64_t first = number_from_environment("OPENACLNN_TEST_SEED", 1);
  const uint64_t cases = number_from_environment("OPENACLNN_TEST_CASES", 1000);
  aclGetRecentErrMsg();  // Drops what earlier tests left.
  uint64_t successes = 0;
  for (uint64_t seed = first; seed < first + cases; ++seed) {
    try {
      successes += try_seed(GetParam(), seed) ? 1 : 0;
    } catch (const Mismatch& mismatch) {
      FAIL() << "OPENACLNN_TEST_SEED=" << seed << ": " << mismatch.what();
    }
  }
  // Only Put's bad indices are meant to fail, so anything else means a broken generator.
  EXPECT_GE(successes, GetParam() == Operator::put ? cases / 2 : cases);
}

INSTANTIATE_TEST_SUITE_P(Property, RandomCalls, testing::ValuesIn(kOperators),
                         [](const auto& test) { return signature(test.param).name; });

}  // namespace
}  // namespace model
