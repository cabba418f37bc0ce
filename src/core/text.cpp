#include "core/text.h"

#include <utility>

namespace openaclnn {

void write(Text& text, double value) {
  std::array<char, 32> digits{};
  text.append({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
}

void write(Text& text, std::span<const int64_t> numbers) {
  const char* separator = "";
  text.append("[");
  for (const int64_t number : numbers) text.format("{}{}", std::exchange(separator, ", "), number);
  text.append("]");
}

}  // namespace openaclnn
