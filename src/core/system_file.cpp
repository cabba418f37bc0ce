#include "core/system_file.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "core/cancellation.h"

namespace openaclnn {

void for_each_line(const char* path, FunctionRef<void(std::string_view)> visit) {
  const NoCancellation uncancelled;
  std::FILE* const file = std::fopen(path, "re");
  if (file == nullptr) return;
  char* buffer = nullptr;
  size_t capacity = 0;
  while (getline(&buffer, &capacity, file) > 0) {
    std::string_view line = buffer;
    visit(take_field(line, '\n'));
  }
  std::free(buffer);
  std::fclose(file);
}

std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

int64_t leading_number(std::string_view text) {
  const size_t spaces = std::min(text.find_first_not_of(' '), text.size());
  int64_t number = -1;
  std::from_chars(text.data() + spaces, text.data() + text.size(), number);
  return number;
}

}  // namespace openaclnn
