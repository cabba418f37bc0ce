// Random sequences of calls must get a report exactly where a graph of what happens before what has
// a race or an endless wait.

#include <gtest/gtest.h>

#include <utility>

#include "property/seeds.h"
#include "sequences/sequence.h"

namespace fuzz {
namespace {

class RandomSequences : public testing::Test {
 protected:
  // A mismatch leaves the library in the middle of its sequence.
  void SetUp() override {
    if (testing::UnitTest::GetInstance()->Failed()) GTEST_SKIP() << "an earlier test has failed";
  }

  uint64_t try_seeds(Mix mix, uint64_t usual_cases) {
    return model::for_each_seed(usual_cases, [&](uint64_t seed) {
      const std::vector<uint8_t> bytes = model::noise_of(seed);
      model::Choices choices(bytes);
      try_sequence(mix, choices, tally_);
    });
  }

  Tally tally_;
};

TEST_F(RandomSequences, MatchTheModelOnEagerStreams) { try_seeds(Mix::eager, 50); }

TEST_F(RandomSequences, MatchTheModelInStrictMode) { try_seeds(Mix::strict, 50); }

TEST_F(RandomSequences, AreReportedExactlyWhereTheyRace) {
  const uint64_t sequences = try_seeds(Mix::races, 300);
  const std::pair<const char*, int> counts[] = {
      {"races", tally_.races},
      {"races_behind_early_waits", tally_.races_behind_early_waits},
      {"races_with_the_host", tally_.races_with_the_host},
      {"races_with_resets", tally_.races_with_resets},
      {"waits_without_records", tally_.waits_without_records},
      {"waits_in_cycles", tally_.waits_in_cycles},
      {"ordered_by_events", tally_.ordered_by_events},
      {"apart_by_strides", tally_.apart_by_strides}};
  for (const auto& [name, count] : counts) {
    RecordProperty(name, count);
    EXPECT_GE(count, sequences / 10) << "too few sequences reach " << name;
  }
}

}  // namespace
}  // namespace fuzz
