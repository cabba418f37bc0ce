// Formats messages into fixed buffers.
//
// Not {fmt} or std::format: GCC 12 lacks the latter, the former would be a second dependency for
// everyone who builds from source, and a refusal must be reportable when memory has run out.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>

namespace openaclnn {

// One line of text. What does not fit is dropped.
class Text {
 public:
  // Appends `pattern` with each "{}" replaced by the next argument. A type takes part by
  // overloading `write(Text&, T)`.
  template <class... Args>
  void format(std::string_view pattern, const Args&... args) {
    ((pattern = append_until_field(pattern), write(*this, args)), ...);
    append(pattern);
  }

  void append(std::string_view part) {
    size_ += part.copy(chars_.data() + size_, kCapacity - size_);
    chars_[size_] = '\0';
  }

  template <std::integral Number>
  void append_number(Number number, int base = 10) {
    std::array<char, 24> digits{};
    const auto result = std::to_chars(digits.data(), digits.data() + digits.size(), number, base);
    append({digits.data(), result.ptr});
  }

  void clear() { chars_[size_ = 0] = '\0'; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {chars_.data(), size_}; }
  const char* c_str() const { return chars_.data(); }

 private:
  static constexpr size_t kCapacity = 1023;

  std::string_view append_until_field(std::string_view pattern) {
    const size_t field = std::min(pattern.find("{}"), pattern.size());
    append(pattern.substr(0, field));
    return pattern.substr(std::min(field + 2, pattern.size()));
  }

  std::array<char, kCapacity + 1> chars_{};
  size_t size_ = 0;
};

inline void write(Text& text, std::string_view value) { text.append(value); }
inline void write(Text& text, const char* value) { text.append(value); }

template <std::integral Number>
void write(Text& text, Number value) {
  text.append_number(value);
}

inline void write(Text& text, const void* address) {
  text.append("0x");
  text.append_number(reinterpret_cast<uintptr_t>(address), 16);
}

void write(Text& text, double value);

// Writes as "[2, 3]".
void write(Text& text, std::span<const int64_t> numbers);

// The name of an argument as messages give it: `out`, or `x[17]` for a list member.
struct Label {
  const char* name;
  int64_t position = -1;
};

inline void write(Text& text, Label label) {
  text.append(label.name);
  if (label.position >= 0) text.format("[{}]", label.position);
}

}  // namespace openaclnn
