// Reading the kernel's files in /proc and /sys. Nothing here throws.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/function_ref.h"

namespace openaclnn {

// A file that cannot be read has no lines.
void for_each_line(const char* path, FunctionRef<void(std::string_view)> visit);

// Removes the first field from `text` and returns it.
std::string_view take_field(std::string_view& text, char separator = ' ');

// The number at the start of `text`, after any spaces; or -1.
int64_t leading_number(std::string_view text);

}  // namespace openaclnn
