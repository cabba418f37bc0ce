// Seeded contents for tensors.
#pragma once

#include <cstdint>
#include <span>

#include "model/elements.h"

namespace model {

// SplitMix64. Seeding the standard engines would cost more than a whole small trial.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  uint64_t below(uint64_t limit) { return next() % limit; }

 private:
  uint64_t state_;
};

void fill_with_noise(std::span<uint8_t> bytes, Random& random);

// Noise makes poor numbers: one operand dwarfs the other, and ties never occur. These are of like
// size, often on or beside a rounding tie, and now and then subnormal, infinite or NaN.
void fill_with_numbers(std::span<uint8_t> bytes, aclDataType type, Random& random);

}  // namespace model
