// Each thread's memory for staging tiles.
//
// The caller's stack may be too small for it, and a thread_local array would take room from the
// stack of every thread in the process. So a calling thread gets it from the heap, once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// The memory that one thread's buffers come from.
class TileMemory {
 public:
  // What the buffers that are alive on a thread may take together. Each takes up to two cache lines
  // more than it asks for.
  static constexpr int64_t kBytes = 128 << 10;

  // Gives the calling thread its memory, unless it has some. Throws std::bad_alloc, so it comes
  // before the first write. Making a Pass does this.
  static void reserve();

  // A worker keeps its memory on its stack instead.
  TileMemory();
  TileMemory(const TileMemory&) = delete;
  TileMemory& operator=(const TileMemory&) = delete;
  ~TileMemory();

  // Makes this the memory of the calling thread. False if the system has no room to note that.
  [[nodiscard]] bool attach();

 private:
  friend class TileBuffer;

  int64_t used_ = 0;
  alignas(kCacheLine) std::byte bytes_[kBytes];
};

// Uninitialised bytes that start at a cache line. Use it like a local array, in a task or on a
// thread that has made a Pass. It cannot fail.
class TileBuffer {
 public:
  explicit TileBuffer(int64_t bytes);
  TileBuffer(const TileBuffer&) = delete;
  TileBuffer& operator=(const TileBuffer&) = delete;
  ~TileBuffer();

  std::byte* data() const { return data_; }

 private:
  TileMemory& memory_;
  std::byte* data_;
};

}  // namespace openaclnn::cpu
