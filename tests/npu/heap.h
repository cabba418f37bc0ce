#pragma once

#include <cstdint>

namespace openaclnn::test {

// A measure of what the whole process has allocated and not freed, for comparing with itself.
int64_t heap_in_use();

}  // namespace openaclnn::test
