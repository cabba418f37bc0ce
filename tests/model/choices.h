// Decisions read from a string of bytes: a fuzzer's input, or a seeded test's random bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>

namespace model {

// Once the bytes run out every decision is 0, so 0 should stand for the plainest option.
//
// Compilers differ in the order in which they evaluate arguments and operands. To keep inputs
// portable, never make two decisions in one expression unless the language orders them.
class Choices {
 public:
  explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  bool exhausted() const { return bytes_.empty(); }

  // Sets bytes aside for some decisions, so that those that follow keep theirs whatever these are.
  Choices part(size_t size) {
    const std::span<const uint8_t> taken = bytes_.first(std::min(size, bytes_.size()));
    bytes_ = bytes_.subspan(taken.size());
    return Choices(taken);
  }

  // Takes only as many bytes as `limit` needs.
  uint64_t below(uint64_t limit) {
    uint64_t value = 0;
    for (uint64_t rest = limit - 1; rest != 0; rest >>= 8) value = value << 8 | byte();
    return value % limit;
  }

  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(below(static_cast<uint64_t>(high - low) + 1));
  }

  bool one_in(uint64_t odds) { return below(odds) == odds - 1; }

  // Little-endian, so that a fuzzer can plant the numbers that it sees compared.
  template <typename Integer>
  Integer any() {
    uint64_t value = 0;
    for (size_t i = 0; i < sizeof(Integer); ++i) value |= uint64_t{byte()} << (8 * i);
    return static_cast<Integer>(value);
  }

  template <typename Range>
  auto& among(Range& options) {
    return options[below(std::size(options))];
  }

  template <typename T>
  T among(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

 private:
  uint8_t byte() {
    if (bytes_.empty()) return 0;
    const uint8_t value = bytes_.front();
    bytes_ = bytes_.subspan(1);
    return value;
  }

  std::span<const uint8_t> bytes_;
};

}  // namespace model
