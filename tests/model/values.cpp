#include "model/values.h"

#include <algorithm>
#include <cstring>

namespace model {
namespace {

// `width` random bits. Half of the time the lowest are all clear, all set, or 00..01.
uint64_t digits(int width, Random& random) {
  uint64_t value = random.next();
  if (random.below(2) == 0) {
    const uint64_t cleared = random.below(static_cast<uint64_t>(width) + 1) % 64;
    value = (value >> cleared << cleared) + random.below(3) - 1;
  }
  return value & ~uint64_t{0} >> (64 - width);
}

uint64_t real_bits(const TypeFacts& type, Random& random) {
  const uint64_t top = (uint64_t{1} << (type.bits - 1 - type.mantissa_bits)) - 1;
  const uint64_t one = top / 2;
  // In turn: subnormal, infinite or NaN, largest, anything, around the ends of f16, and of f32.
  const uint64_t rare[] = {0,
                           top,
                           top - 1,
                           random.next(),
                           one - 26 + random.below(14),
                           one + 14 + random.below(3),
                           one - 150 + random.below(26),
                           one + 127};
  const uint64_t pick = random.below(32);
  const uint64_t exponent = (pick < std::size(rare) ? rare[pick] : one - 4 + pick % 9) & top;
  const uint64_t mantissa = random.below(16) == 0 ? 0 : digits(type.mantissa_bits, random);
  return random.below(2) << (type.bits - 1) | exponent << type.mantissa_bits | mantissa;
}

uint64_t number_bits(const TypeFacts& type, Random& random) {
  if (type.kind == Kind::real) return real_bits(type, random);
  if (type.kind == Kind::boolean) return random.below(8) == 0 ? random.next() : random.below(2);
  const int width = 1 + static_cast<int>(random.below(static_cast<uint64_t>(type.bits)));
  const uint64_t magnitude = digits(width, random);
  return random.below(2) == 0 ? magnitude : ~magnitude;
}

}  // namespace

void fill_with_noise(std::span<uint8_t> bytes, Random& random) {
  for (size_t at = 0; at < bytes.size(); at += 8) {
    const uint64_t bits = random.next();
    std::memcpy(&bytes[at], &bits, std::min<size_t>(8, bytes.size() - at));
  }
}

void fill_with_numbers(std::span<uint8_t> bytes, aclDataType type, Random& random) {
  const TypeFacts& part = facts(component(type));
  const auto size = static_cast<size_t>(size_of(part.type));
  for (size_t at = 0; at + size <= bytes.size(); at += size) {
    const uint64_t bits = number_bits(part, random);
    std::memcpy(&bytes[at], &bits, size);
  }
}

}  // namespace model
