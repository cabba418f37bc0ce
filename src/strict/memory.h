// The memory that the program holds.
#pragma once

#include <cstddef>
#include <cstring>

namespace openaclnn::strict {

// What the program has allocated, and has not released by the call for that.
struct Holding {
  size_t count = 0;
  size_t bytes = 0;
};
struct Holdings {
  Holding device, pinned, reserved, physical;
};
const Holdings& holdings();

// As floats this is NaN, and as integers -1: reading it too early shows.
inline void poison(void* storage, size_t size) { std::memset(storage, 0xFF, size); }

// All work has run.
void end_memory(const char* call) noexcept;

}  // namespace openaclnn::strict
