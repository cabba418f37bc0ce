// The innermost loops, once for each instruction set. Kernels trust their arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/dtype.h"
#include "core/status.h"
#include "cpu/kernels/element.h"
#include "cpu/kernels/updates.h"

namespace openaclnn::cpu {

inline constexpr int64_t kCacheLine = 64;
// The smallest that there is.
inline constexpr int64_t kPage = 4096;

// A row shorter than this has too few whole cache lines for streaming to pay.
inline constexpr int64_t kMinStreamedBytes = 4 * kCacheLine;

// Whether these rows begin and end with cache lines.
inline bool writes_whole_lines(const std::byte* dst, int64_t pitch, int64_t row_bytes) {
  return (reinterpret_cast<intptr_t>(dst) | pitch | row_bytes) % kCacheLine == 0;
}

// Distances in bytes on both sides of a copy.
struct Offsets {
  int64_t dst = 0;
  int64_t src = 0;

  Offsets operator+(Offsets other) const { return {dst + other.dst, src + other.src}; }
};

// One level of a loop nest. Steps are in bytes.
struct Loop {
  int64_t extent;
  int64_t dst_step;
  int64_t src_step;

  Offsets times(int64_t steps) const { return {steps * dst_step, steps * src_step}; }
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
  Offsets next = {};  // To a patch that comes soon, for prefetching.

  // What is left after this many steps of one of the loops.
  Patch after(Loop Patch::* loop, int64_t steps) const {
    Patch rest = *this;
    rest.dst += steps * (this->*loop).dst_step;
    rest.src += steps * (this->*loop).src_step;
    (rest.*loop).extent -= steps;
    return rest;
  }
};

// A transposition: element i of source k goes to dst + i * pitch + k * size.
struct Weave {
  std::byte* dst;
  int64_t pitch;
  std::span<const std::byte* const> sources;
  int64_t length;
  int64_t size;  // Any.
  bool stream = false;
  Offsets next = {};
};

// A transposition with uneven steps on both sides: element i at src + sources[k] goes to
// dst + rows[i] + k * size.
struct Crossing {
  std::byte* dst;
  const std::byte* src;
  std::span<const int64_t> sources;
  std::span<const int64_t> rows;
  int64_t size;
  Offsets next = {};
};

// Adjacent elements, computed one from one.
struct Row {
  std::byte* dst;
  const std::byte* src;
  int64_t count;
  bool stream = false;
};

using PatchKernel = void (*)(const Patch&);
using RowKernel = void (*)(const Row&);

struct Kernels {
  const char* name;

  // These four write rows without gaps: inner.dst_step is the element size.
  PatchKernel copy_rows;  // From rows without gaps.
  PatchKernel fill_rows;  // From one element a row.
  PatchKernel gather_rows;  // From rows with any step.
  PatchKernel transpose;  // From columns without gaps: outer.src_step is the element size.
  void (*weave)(const Weave&);
  void (*cross)(const Crossing&);

  // Between two different types, of which a 16-bit float is paired only with FLOAT.
  RowKernel (*find_cast)(DType from, DType to);

  Bounds (*find_bounds)(Indices, int64_t count);

  // Copies the owned updates to the buffers, in order, and counts them.
  int64_t (*select_updates)(const Updates&, const Ownership&);

  // Writes the INT32 distance of each position. False, with nothing written, if plain C++ would be
  // as fast.
  bool (*locate)(Indices positions, int64_t count, const NarrowAxes&, std::byte* distances);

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
