// The innermost loops, once for each instruction set. Kernels trust their arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/dtype.h"
#include "core/status.h"
#include "cpu/kernels/element.h"

namespace openaclnn::cpu {

inline constexpr int64_t kCacheLine = 64;

// One level of a loop nest. Steps are in bytes.
struct Loop {
  int64_t extent;
  int64_t dst_step;
  int64_t src_step;
};

// Two loops that copy elements of 1, 2, 4, 8 or 16 bytes, at any alignment. The two sides do not
// overlap.
struct Patch {
  std::byte* dst;
  const std::byte* src;
  Loop inner;
  Loop outer;
  int64_t size;
  bool stream = false;  // Whether stores should bypass the caches, where the kernel can.
};

// A transposition: element i of source k goes to dst + i * pitch + k * size.
struct Weave {
  std::byte* dst;
  int64_t pitch;
  std::span<const std::byte* const> sources;
  int64_t length;
  int64_t size;
  bool stream = false;

  int64_t row_bytes() const { return std::ssize(sources) * size; }
  bool writes_whole_lines() const {
    return (reinterpret_cast<intptr_t>(dst) | pitch | row_bytes()) % kCacheLine == 0;
  }
};

// Adjacent elements, computed one from one. `dst` may be `src` if their sizes agree.
struct Row {
  std::byte* dst;
  const std::byte* src;
  int64_t count;
  uint32_t scalar = 0;  // The bits of a subtrahend: INT32, or else FLOAT.
  bool stream = false;
};

// Put's work: adjacent indices, and as many adjacent values.
struct Updates {
  const std::byte* indices;
  int64_t index_size;  // 4 or 8.
  const std::byte* values;
  int64_t value_size;
  int64_t count;

  // Negative indices come out too large.
  uint64_t position(int64_t i) const {
    return static_cast<uint64_t>(index_size == 8 ? load<int64_t>(indices, i)
                                                 : load<int32_t>(indices, i));
  }
};

// The positions that one thread updates, and buffers as long as the updates that it picks from.
struct Ownership {
  int64_t begin;
  int64_t end;
  std::byte* indices;  // INT64.
  std::byte* values;
};

using PatchKernel = void (*)(const Patch&);
using RowKernel = void (*)(const Row&);

// Applies updates in order to `limit` adjacent elements. It gives up, returning false, at an index
// outside them: even a caller who changes the indices meanwhile cannot make it write elsewhere.
using ScatterKernel = bool (*)(std::byte* target, int64_t limit, const Updates& updates);

struct Kernels {
  const char* name;

  // These three write rows without gaps: inner.dst_step is the element size.
  PatchKernel copy_rows;  // From rows without gaps.
  PatchKernel fill_rows;  // From one element a row.
  PatchKernel gather_rows;  // From rows with any step.
  void (*weave)(const Weave&);

  RowKernel (*find_subtraction)(DType dtype);
  // Between two different types, of which a 16-bit float is paired only with FLOAT.
  RowKernel (*find_cast)(DType from, DType to);

  // Whether adjacent INT32 or INT64 indices all lie in [0, limit).
  bool (*all_below)(const std::byte* indices, int64_t count, int64_t size, int64_t limit);

  // Copies the owned updates to the buffers, in order, and counts them.
  int64_t (*select_updates)(const Updates&, const Ownership&);

  // Accumulates FLOAT16 with the processor's own conversions, or is nullptr.
  ScatterKernel accumulate_f16;

  // Orders streamed stores before the thread's later ones.
  void (*finish_streaming)();
};

// Those that this build has and this machine can run, best first.
std::span<const Kernels* const> supported_kernels();

const Kernels& current_kernels();
Status select_kernels(std::string_view name);

}  // namespace openaclnn::cpu
