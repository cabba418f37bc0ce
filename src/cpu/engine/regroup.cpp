#include "cpu/engine/regroup.h"

#include <cstdlib>

#include "cpu/engine/tiles.h"

namespace openaclnn::cpu {
namespace {

// In elements: of a patch that is transformed as fast where it is, and of a nest that pays for
// planning twice.
constexpr int64_t kWorthAPatch = 256;
constexpr int64_t kWorthPlanning = 2048;

// Whether the source has the loops in another order than the destination.
bool permutes(std::span<const Loop> loops) {
  int64_t reached = 0;
  for (const Loop& loop : loops) {
    if (loop.src_step == 0) continue;
    if (std::abs(loop.src_step) < reached) return true;
    reached = std::abs(loop.src_step);
  }
  return false;
}

// Transforms `source`, which has the elements of `writing` in order. Not inlined, so that its
// buffer and those for reading are never on the stack together.
[[gnu::noinline]] void write_transformed(Nest& writing, const std::byte* source,
                                         const Transform& transform, const Pass& pass) {
  const int64_t size = transform.dst_size();
  writing.simplify(size, size);
  if (writing.depth == 1 && writing.loop_array[0].dst_step == size)
    return transform.apply(writing.dst, source, writing.elements(), pass.stream);
  alignas(kCacheLine) std::byte result[kMaxTileBytes];
  transform.apply(result, source, writing.elements(), /*stream=*/false);
  writing.src = result;
  run_nest(writing, Transform::copy(size), pass, Share{});
}

// Not inlined, so that other nests do without its buffer.
[[gnu::noinline]] void run_regrouped(const Nest& nest, const Extents& tile,
                                     const Transform& transform, const Pass& pass, Share share) {
  alignas(kCacheLine) std::byte buffer[kMaxTileBytes];
  const int64_t size = transform.src_size();
  const Pass cached = pass.without_streaming();
  for_each_tile(nest.loops(), tile, share, [&](const Tile& current) {
    Nest reading(buffer, nest.src + current.at.src);
    Nest writing(nest.dst + current.at.dst, nullptr);
    int64_t elements = 1;
    for (const Loop& loop : current.loops) {
      reading.add({loop.extent, elements * size, loop.src_step});
      writing.add({loop.extent, loop.dst_step, elements * transform.dst_size()});
      elements *= loop.extent;
    }
    reading.simplify(size, size);
    run_nest(reading, Transform::copy(size), cached, Share{});
    write_transformed(writing, buffer, transform, pass);
  });
}

}  // namespace

bool try_regrouping(const Nest& nest, const Extents& tile, size_t partner,
                    const Transform& transform, const Pass& pass, Share share) {
  if (transform.is_copy() || tile[0] * tile[partner] >= kWorthAPatch) return false;
  const Loop row = nest.loop_array[0];
  const int64_t size = transform.src_size();
  // Rows of wide elements that fill a vector have kernels of their own.
  const bool fills_vectors = row.src_step == size && size >= 4 && row.extent * size >= 16;
  // Long rows gain nothing, and their tiles may not fit the buffer.
  const bool is_long = row.extent * transform.dst_size() >= kCacheLine;
  if (fills_vectors || is_long || nest.elements() < kWorthPlanning || !permutes(nest.loops()))
    return false;
  run_regrouped(nest, tile, transform, pass, share);
  return true;
}

}  // namespace openaclnn::cpu
