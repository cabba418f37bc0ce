#include "cpu/engine/crossing.h"

#include <bitset>
#include <utility>

#include "cpu/kernels/crowding.h"

namespace openaclnn::cpu {
namespace {

// Each side must give the kernel a vector, of the narrowest kind.
constexpr int64_t kLeastBytes = 16;
// A side with this much needs no further loop.
constexpr int64_t kEnoughBytes = 4 * kCacheLine;
// In elements: of a crossing, and of a row that is then transformed.
constexpr int64_t kWorthACall = 64;
constexpr int64_t kWorthATransform = 32;

using LoopSet = std::bitset<kMaxRank>;
// With the least on one side, a tile has this many elements on the other.
using OffsetList = std::array<int64_t, kMaxTileBytes / kLeastBytes>;

// Loops of a tile that together go through adjacent elements on one side.
class Group {
 public:
  Group(int64_t Loop::* side, int64_t size) : side_(side), size_(size) {}

  // Adds the loop that goes on from its end, if that is needed and not yet taken.
  bool try_grow(std::span<const Loop> loops, const Extents& tile, LoopSet& taken) {
    if (bytes() >= kEnoughBytes || is_cut_) return false;
    for (size_t i = 0; i < loops.size(); ++i) {
      if (loops[i].*side_ != bytes() || taken[i] || tile[i] == 1) continue;
      taken.set(i);
      members_[depth_++] = static_cast<uint8_t>(i);
      inner_elements_ = std::exchange(elements_, elements_ * tile[i]);
      is_cut_ = tile[i] < loops[i].extent;
      return true;
    }
    return false;
  }

  int64_t elements() const { return elements_; }
  int64_t bytes() const { return elements_ * size_; }
  // The last tile may have fewer.
  size_t elements_in(const Tile& tile) const {
    return static_cast<size_t>(inner_elements_ * tile.loops[members_[depth_ - 1]].extent);
  }

  // Where each element is on the other side.
  OffsetList offsets(std::span<const Loop> loops, const Extents& tile,
                     int64_t Loop::* other_side) const {
    OffsetList list;
    list[0] = 0;
    size_t listed = 1;
    for (const size_t i : std::span(members_.data(), depth_)) {
      const size_t inner = std::exchange(listed, listed * static_cast<size_t>(tile[i]));
      for (size_t k = inner; k < listed; ++k) list[k] = list[k - inner] + loops[i].*other_side;
    }
    return list;
  }

 private:
  int64_t Loop::* side_;
  int64_t size_;
  int64_t elements_ = 1;
  int64_t inner_elements_ = 1;  // Without the last loop.
  bool is_cut_ = false;  // Whether tiles hold only a part of that.
  size_t depth_ = 0;
  std::array<uint8_t, kMaxRank> members_;
};

struct Groups {
  Groups(std::span<const Loop> loops, const Extents& tile, int64_t size)
      : written(&Loop::dst_step, size), read(&Loop::src_step, size) {
    // The shorter has the first choice, since a loop may suit both.
    for (bool grew = true; grew;) {
      const bool writes_less = written.elements() <= read.elements();
      grew = (writes_less ? written : read).try_grow(loops, tile, taken) ||
             (writes_less ? read : written).try_grow(loops, tile, taken);
    }
  }

  Group written;
  Group read;
  LoopSet taken;
};

// Not inlined, so that other nests do without its lists.
[[gnu::noinline]] void run_crossings(const Nest& nest, const Extents& tile, const Groups& groups,
                                     const Transform& transform, const Pass& pass, Share share) {
  const OffsetList sources = groups.written.offsets(nest.loops(), tile, &Loop::src_step);
  const OffsetList rows = groups.read.offsets(nest.loops(), tile, &Loop::dst_step);
  for_each_tile(nest.loops(), tile, share, [&](const Tile& current) {
    Crossing job{nullptr,
                 nullptr,
                 std::span(sources).first(groups.written.elements_in(current)),
                 std::span(rows).first(groups.read.elements_in(current)),
                 transform.src_size(),
                 pass.stream,
                 current.next};
    size_t others = 0;
    for (size_t i = 0; i < nest.depth; ++i) {
      if (!groups.taken[i]) current.loops[others++] = current.loops[i];
    }
    for_each_position(current.loops.first(others), current.at, [&](Offsets at) {
      job.dst = nest.dst + at.dst;
      job.src = nest.src + at.src;
      pass.kernels.cross(job);
      if (transform.is_copy()) return;
      for (const int64_t row : job.rows)
        transform.apply(job.dst + row, job.dst + row, std::ssize(job.sources), /*stream=*/false);
    });
  });
}

// Those are better left to a patch, which can stage them.
bool has_long_crowded_rows(std::span<const Loop> loops, const Extents& tile, int64_t size) {
  const size_t across = next_in_source(loops, 0);
  return tile[0] * size >= kEnoughBytes && are_crowded(tile[across], loops[across].dst_step);
}

}  // namespace

bool try_crossing(const Nest& nest, const Extents& tile, const Transform& transform,
                  const Pass& pass, Share share) {
  const int64_t size = transform.src_size();
  // Rows that are adjacent in the source, or repeat one element, have better kernels.
  const int64_t row_step = nest.loop_array[0].src_step;
  if (row_step == size || row_step == 0 || !is_lane_size(size)) return false;
  if (transform.is_cast()) return false;  // It could not work in place.
  if (has_long_crowded_rows(nest.loops(), tile, size)) return false;
  const Groups groups(nest.loops(), tile, size);
  const int64_t width = groups.written.elements();
  const int64_t height = groups.read.elements();
  if (groups.taken.count() <= 2 || std::min(width, height) * size < kLeastBytes ||
      width * height < kWorthACall || (!transform.is_copy() && width < kWorthATransform))
    return false;
  run_crossings(nest, tile, groups, transform, pass, share);
  return true;
}

}  // namespace openaclnn::cpu
