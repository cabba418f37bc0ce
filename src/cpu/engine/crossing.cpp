#include "cpu/engine/crossing.h"

#include <bitset>
#include <utility>

#include "cpu/engine/patch.h"

namespace openaclnn::cpu {
namespace {

// Each side must give the kernel a vector, of the narrowest kind.
constexpr int64_t kLeastBytes = 16;
// A side with this much needs no further loop.
constexpr int64_t kEnoughBytes = 4 * kCacheLine;

using LoopSet = std::bitset<kMaxRank>;

// Loops of a tile that together go through adjacent elements on one side.
class Group {
 public:
  Group(int64_t Loop::* side, int64_t size) : side_(side), size_(size) {}

  // Adds the loop that goes on from its end, if that is needed and not yet taken.
  bool try_grow(std::span<const Loop> loops, const TileExtents& tile, LoopSet& taken) {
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

  // Lists in `buffer` where each element is on the other side.
  const int64_t* list_offsets(std::span<const Loop> loops, const TileExtents& tile,
                              const TileBuffer& buffer) const {
    const auto other_side = side_ == &Loop::dst_step ? &Loop::src_step : &Loop::dst_step;
    auto* const list = reinterpret_cast<int64_t*>(buffer.data());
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

}  // namespace

bool try_crossing(const Nest& nest, const TileExtents& tile, int64_t size, const Pass& pass,
                  Share share) {
  const std::span loops = nest.loops();
  // Rows that are adjacent in the source, or repeat one element, have better kernels.
  const int64_t row_step = loops[0].src_step;
  if (loops.size() <= 2 || row_step == size || row_step == 0 || !is_lane_size(size)) return false;
  // Long rows that conflict in the cache are better left to a patch, which stages them.
  const size_t across = next_in_source(loops, 0);
  if (tile[0] * size >= kEnoughBytes && conflict(tile[across], loops[across].dst_step))
    return false;

  Group written(&Loop::dst_step, size);
  Group read(&Loop::src_step, size);
  LoopSet taken;
  // The shorter has the first choice, since a loop may suit both.
  for (bool grew = true; grew;) {
    const bool writes_less = written.elements() <= read.elements();
    grew = (writes_less ? written : read).try_grow(loops, tile, taken) ||
           (writes_less ? read : written).try_grow(loops, tile, taken);
  }
  if (taken.count() <= 2 || std::min(written.bytes(), read.bytes()) < kLeastBytes) return false;

  const TileBuffer for_sources(written.elements() * int64_t{sizeof(int64_t)});
  const TileBuffer for_rows(read.elements() * int64_t{sizeof(int64_t)});
  const int64_t* const sources = written.list_offsets(loops, tile, for_sources);
  const int64_t* const rows = read.list_offsets(loops, tile, for_rows);
  for_each_tile(loops, tile, share, [&](const Tile& current) {
    const std::span tile_sources(sources, written.elements_in(current));
    const std::span tile_rows(rows, read.elements_in(current));
    size_t others = 0;
    for (size_t i = 0; i < loops.size(); ++i) {
      if (!taken[i]) current.loops[others++] = current.loops[i];
    }
    for_each_position(current.loops.first(others), current.at, [&](Offsets at) {
      pass.kernels.cross(
          {nest.dst + at.dst, nest.src + at.src, tile_sources, tile_rows, size, current.next});
    });
  });
  return true;
}

}  // namespace openaclnn::cpu
