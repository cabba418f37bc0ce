// Random calls of every operator write the model's bytes, wherever their arrays are. So they write
// the same on every back end.
//
// OPENACLNN_TEST_SEED gives the first seed and OPENACLNN_TEST_CASES the number of seeds.

#include <gtest/gtest.h>

#include <cstdlib>

#include "acl/acl.h"
#include "model/generator.h"
#include "model/mismatch.h"
#include "model/run_trial.h"

namespace model {
namespace {

uint64_t setting(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoull(text, nullptr, 10) : otherwise;
}

bool try_seed(const Operator& op, uint64_t seed) {
  std::vector<uint8_t> bytes(2048);
  Random random(seed << 32 | key_of(op));
  fill_with_noise(bytes, random);
  Choices placement({&bytes[1792], 256});
  Choices choices(bytes);
  Arena arena;
  RunTrial trial(generate_call({.op = &op, .budget = 64, .space = Space::host}, choices, arena),
                 arena);
  trial.run_with_inferred_outputs();
  return trial.run(placement);
}

TEST(RandomCallsInOneStep, WriteWhatTheModelDoes) {
  ASSERT_EQ(aclrtSetDevice(0), 0);
  aclGetRecentErrMsg();  // Drops what earlier tests left.
  const uint64_t first = setting("OPENACLNN_TEST_SEED", 1);
  uint64_t calls = 0;
  uint64_t successes = 0;
  for (const Operator& op : operators()) {
    // Over the stand-in, only those with a page do not fall back.
    const uint64_t cases = setting("OPENACLNN_TEST_CASES", 4) * (op.has_page ? 20 : 1);
    for (uint64_t seed = first; seed < first + cases; ++seed, ++calls) {
      try {
        successes += try_seed(op, seed) ? 1 : 0;
      } catch (const Mismatch& mismatch) {
        ADD_FAILURE() << "OPENACLNN_TEST_SEED=" << seed << ": " << mismatch.what();
        break;
      }
    }
  }
  EXPECT_GT(successes, calls / 2);
  EXPECT_EQ(aclrtResetDevice(0), 0);
}

}  // namespace
}  // namespace model
