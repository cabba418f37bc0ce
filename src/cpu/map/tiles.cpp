// A tile is a part of the two innermost loops. An operand whose rows are adjacent elements of the
// kernel's type is used where it is. Any other is packed and cast by `copy`.
#include <algorithm>

#include "cpu/engine/patch.h"
#include "cpu/engine/tile_buffer.h"
#include "cpu/map/nest.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu {
namespace {

// Shorter rows are packed into one, which saves a call of the kernel for each.
constexpr int64_t kLongRow = 64;

class Tiler {
 public:
  Tiler(const Mapping& mapping, const Member& member, const Pass& pass)
      : mapping_(mapping), member_(member), pass_(pass), nest_(member, mapping.arity) {
    views_[0] = member.out;
    std::copy_n(member.tensors.begin(), mapping.arity, views_.begin() + 1);
    int64_t widest = mapping.size;
    for (size_t k = 0; k <= mapping.arity; ++k) {
      if (views_[k] != nullptr) widest = std::max<int64_t>(widest, views_[k]->size);
    }
    const int64_t elements = buffer_bytes_ / widest;
    // A transposed tile is about square, so that both sides touch whole cache lines.
    const int64_t most_columns =
        nest_.transposes() ? std::max(elements / outer().extent, std::min(kLongRow, elements))
                           : elements;
    columns_ = std::min(inner().extent, most_columns);
    rows_ = std::min(outer().extent, elements / columns_);
  }

  int64_t count() const {
    int64_t tiles = divide_up(inner().extent, columns_) * divide_up(outer().extent, rows_);
    for (const MapNest::Level& loop : nest_.loops().subspan(2)) tiles *= loop.extent;
    return tiles;
  }

  void map(int64_t tile) {
    MapNest::Steps offsets = nest_.start();
    // Moves to the tile's place along a loop, and tells how much of the loop it covers.
    const auto locate = [&](const MapNest::Level& loop, int64_t length) {
      const int64_t places = divide_up(loop.extent, length);
      const int64_t first = tile % places * length;
      tile /= places;
      for (size_t k = 0; k <= mapping_.arity; ++k) offsets[k] += first * loop.steps[k];
      return std::min(length, loop.extent - first);
    };
    const int64_t columns = locate(inner(), columns_);
    const int64_t rows = locate(outer(), rows_);
    for (const MapNest::Level& loop : nest_.loops().subspan(2)) locate(loop, 1);
    map_tile(offsets, columns, rows);
  }

 private:
  struct Rows {
    std::byte* start;
    int64_t pitch;
  };

  const MapNest::Level& inner() const { return nest_.loops()[0]; }
  const MapNest::Level& outer() const { return nest_.loops()[1]; }
  std::byte* buffer(size_t k) const {
    return buffers_.data() + static_cast<int64_t>(k) * buffer_bytes_;
  }

  bool needs_packing(size_t k, int64_t columns, int64_t rows) const {
    const int64_t size = mapping_.size_at(k);
    if (mapping_.needs_cast(k, views_[k]->dtype) || inner().steps[k] != size) return true;
    return columns < kLongRow && rows > 1 && outer().steps[k] != columns * size;
  }

  void map_tile(const MapNest::Steps& offsets, int64_t columns, int64_t rows) {
    std::array<Rows, kMaxMapInputs + 1> places{};
    bool is_one_row = true;
    for (size_t k = 0; k <= mapping_.arity; ++k) {
      if (views_[k] == nullptr) continue;
      const int64_t size = mapping_.size_at(k);
      const int64_t pitch = columns * size;
      std::byte* const start = views_[k]->first() + offsets[k];
      const bool packs = needs_packing(k, columns, rows);
      places[k] = packs ? Rows{buffer(k), pitch} : Rows{start, outer().steps[k]};
      is_one_row &= places[k].pitch == pitch;
      // The buffer of a broadcast input may still hold this very tile.
      const Packed wanted{start, columns, rows};
      if (k == 0 || !packs || std::exchange(packed_[k], wanted) == wanted) continue;
      convert(k, views_[k]->dtype, mapping_.stored_at(k),
              {buffer(k),
               start,
               {columns, size, inner().steps[k]},
               {rows, pitch, outer().steps[k]},
               size});
    }

    const bool unpacks = places[0].start == buffer(0);
    for (int64_t r = 0; r < (is_one_row ? 1 : rows); ++r) {
      MapRow row{places[0].start + r * places[0].pitch, member_.row.inputs,
                 is_one_row ? rows * columns : columns, pass_.stream && !unpacks};
      for (size_t k = 1; k <= mapping_.arity; ++k) {
        if (views_[k] != nullptr) row.inputs[k - 1] = places[k].start + r * places[k].pitch;
      }
      map_row(mapping_, member_, row);
    }

    if (!unpacks) return;
    const View& out = *member_.out;
    const int64_t size = mapping_.size_at(0);
    convert(0, mapping_.stored_at(0), out.dtype,
            {out.first() + offsets[0],
             buffer(0),
             {columns, inner().steps[0], size},
             {rows, outer().steps[0], columns * size},
             out.size,
             pass_.stream});
  }

  void convert(size_t k, DType from, DType to, const Patch& patch) const {
    transform_patch(pass_.kernels, Transform::cast(pass_.kernels, from, mapping_.result_at(k), to),
                    patch);
  }

  struct Packed {
    const std::byte* start = nullptr;
    int64_t columns = 0;
    int64_t rows = 0;

    bool operator==(const Packed&) const = default;
  };

  const Mapping& mapping_;
  const Member& member_;
  const Pass& pass_;
  const MapNest nest_;
  // The buffers of a few operands fit the first-level cache together.
  const int64_t buffer_bytes_ = thresholds().tile_bytes / 4;
  const TileBuffer buffers_{static_cast<int64_t>(mapping_.arity + 1) * buffer_bytes_};
  std::array<const View*, kMaxMapInputs + 1> views_;
  std::array<Packed, kMaxMapInputs + 1> packed_;
  int64_t columns_;
  int64_t rows_;
};

}  // namespace

void map_tiles(const Mapping& mapping, const Member& member, const Pass& pass, Share share) {
  Tiler tiler(mapping, member, pass);
  const int64_t count = tiler.count();
  for (int64_t tile = share.first_of(count), end = share.end_of(count); tile < end; ++tile)
    tiler.map(tile);
}

}  // namespace openaclnn::cpu
