// OPENACLNN_TEST_SEED gives the first seed and OPENACLNN_TEST_CASES the number of seeds.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "model/mismatch.h"
#include "model/values.h"

namespace model {

inline uint64_t number_from_environment(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

inline std::vector<uint8_t> noise_of(uint64_t seed) {
  std::vector<uint8_t> bytes(4096);
  Random random(seed);
  fill_with_noise(bytes, random);
  return bytes;
}

// Stops at the first mismatch. Returns the number of seeds that passed.
inline uint64_t for_each_seed(uint64_t usual_cases, const std::function<void(uint64_t)>& attempt) {
  const uint64_t first = number_from_environment("OPENACLNN_TEST_SEED", 1);
  const uint64_t cases = number_from_environment("OPENACLNN_TEST_CASES", usual_cases);
  aclGetRecentErrMsg();  // Drops what earlier tests left.
  for (uint64_t seed = first; seed < first + cases; ++seed) {
    try {
      attempt(seed);
    } catch (const Mismatch& mismatch) {
      ADD_FAILURE() << "OPENACLNN_TEST_SEED=" << seed << ": " << mismatch.what();
      return seed - first;
    }
  }
  return cases;
}

}  // namespace model
