// Random calls must get the model's status and write exactly its bytes, however the kernels are
// run.

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "acl/acl.h"
#include "hooks/hooks.h"
#include "model/damage.h"
#include "model/mismatch.h"
#include "model/trial.h"
#include "openaclnn/openaclnn.h"
#include "property/seeds.h"

namespace model {
namespace {

constexpr uint32_t kEveryThreshold =
    OPENACLNN_TEST_ALL & ~(OPENACLNN_TEST_OTHER_MACHINE | OPENACLNN_TEST_CROWDED);

bool is_on_cpu() { return std::string_view(openaclnnGetBackend()) == "cpu"; }

// For each instruction set: as shipped, with every special path forced, and a random mixture.
std::vector<Conditions> choose_conditions(Choices& choices) {
  std::vector<Conditions> all;
  for (const char* instruction_set : supported_instruction_sets()) {
    all.push_back({instruction_set, choices.among({1U, 2U}), 0});
    all.push_back({instruction_set, choices.among({2U, 3U, 4U}),
                   choices.among({kEveryThreshold, OPENACLNN_TEST_ALL})});
    Conditions mixture = {instruction_set, choices.among({1U, 1U, 3U}),
                          static_cast<uint32_t>(choices.between(1, OPENACLNN_TEST_ALL))};
    if (is_on_cpu()) {
      mixture.rounding = choices.among(kRoundingModes);
      mixture.flushes_subnormals = choices.one_in(2);
    }
    all.push_back(mixture);
  }
  return all;
}

enum class Calls { valid, damaged };

// Returns whether the call succeeded.
bool try_seed(const Operator& op, uint64_t seed, Calls calls) {
  const std::vector<uint8_t> bytes = noise_of(uint64_t{key_of(op)} << 32 ^ seed);
  Choices choices(bytes);
  const std::vector<Conditions> all = choose_conditions(choices);
  Arena arena;
  const int64_t budget = calls == Calls::damaged ? 30 : choices.among({200, 2'000, 8'000, 40'000});
  Call call = generate_call({&op, budget}, choices, arena);
  require(plan_refusals(call, arena.memory(), {}).none(), "the generator makes valid calls");
  if (calls == Calls::damaged) damage(call, choices);
  Trial trial(
      std::move(call), arena,
      {.strict = openaclnnIsStrict(), .on_cpu = std::string_view(openaclnnGetBackend()) == "cpu"});
  bool succeeded = trial.run(all[0]);
  if (calls == Calls::damaged) return succeeded;
  for (const Conditions& conditions : std::span(all).subspan(1)) succeeded &= trial.run(conditions);
  return succeeded;
}

struct Tally {
  uint64_t successes = 0;
  uint64_t failures = 0;
};

Tally try_seeds(const Operator& op, uint64_t usual_cases, Calls calls) {
  Tally tally;
  for_each_seed(usual_cases, [&](uint64_t seed) {
    ++(try_seed(op, seed, calls) ? tally.successes : tally.failures);
  });
  return tally;
}

// Its parameter is a position in the table of operators.
class RandomCalls : public testing::TestWithParam<size_t> {
 protected:
  void SetUp() override {
    if (!op_.has_page && !is_on_cpu()) GTEST_SKIP() << "only the CPU back end is held to the model";
  }

  const Operator& op_ = operators()[GetParam()];
};

TEST_P(RandomCalls, MatchTheModel) {
  // Operators that share their code need fewer cases each.
  const Tally tally = try_seeds(op_,
                                op_.has_page         ? 500
                                : op_.family.empty() ? 24
                                                     : 8,
                                Calls::valid);
  // A changed example may be refused. Otherwise only bad indices and numbers are meant to fail.
  EXPECT_GE(tally.successes, &behaviour_of(op_) == &kUnmodelled ? 1 : tally.failures / 2);
}

TEST_P(RandomCalls, MatchTheModelWhenDamaged) {
  if (!is_on_cpu()) GTEST_SKIP() << "only the CPU back end is held to these statuses";
  const Tally tally = try_seeds(op_, op_.has_page ? 400 : 40, Calls::damaged);
  EXPECT_GE(4 * (tally.failures + 1), tally.successes);
}

INSTANTIATE_TEST_SUITE_P(Property, RandomCalls, testing::Range(size_t{0}, operators().size()),
                         [](const auto& test) {
                           return std::string(operators()[test.param].name);
                         });

// BOOL can be cast to the most types, so here only the check of the output's type can refuse.
TEST(Property, AnyNumberAsTheTypeOfAnOutputMatchesTheModel) {
  if (!is_on_cpu()) GTEST_SKIP() << "only the CPU back end is held to the model";
  constexpr aclDataType kBool[] = {ACL_BOOL};
  aclGetRecentErrMsg();
  for (int dtype = -1; dtype <= 64; ++dtype) {
    Choices plainest({});
    Arena arena;
    Call call = generate_call({&operator_named("aclnnMul"), 1, kBool}, plainest, arena);
    call.operands().back()->dtype = static_cast<aclDataType>(dtype);
    Trial trial(call, arena, {.strict = openaclnnIsStrict()});
    EXPECT_NO_THROW(trial.run({openaclnnGetInstructionSet()}));
  }
}

}  // namespace
}  // namespace model
