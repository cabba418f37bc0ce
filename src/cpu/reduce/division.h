// How one input of `reduce` is cut into tasks.
//
// A tile lies `along` the reduced loop of the smallest step, and `across` such a kept one. A task
// folds one part of the tiles behind one block of results.
#pragma once

#include <array>
#include <span>

#include "cpu/reduce/reduce.h"

namespace openaclnn::cpu {

// Loops of one kind, merged, with the smallest step in the input first. There is at least one.
class ReduceLoops {
 public:
  struct Level {
    int64_t extent;
    int64_t step;  // In bytes of the input.
    int64_t stride;  // In results.
  };

  // A place among the loops, where the first is cut into pieces.
  struct Place {
    int64_t offset = 0;
    int64_t result = 0;
    int64_t length;  // Of the piece.
  };

  ReduceLoops(const View& input, AxisSet axes, bool are_kept);

  const Level& first() const { return levels_[0]; }
  int64_t count() const;
  int64_t pieces(int64_t length) const;
  Place place(int64_t piece, int64_t length) const;

 private:
  std::array<Level, kMaxRank> levels_;
  size_t depth_ = 0;
};

struct Division {
  // These are constants and not thresholds, since the order of a sum depends on them.
  static constexpr int64_t kPackedTile = 2048;  // In elements.
  static constexpr int64_t kUnpackedTile = 8192;
  static constexpr int64_t kWidestBlock = 1024;

  Division(const View& input, AxisSet axes, bool needs_cast);

  int64_t tasks() const { return blocks * parts; }

  ReduceLoops kept;
  ReduceLoops reduced;
  int64_t results;
  bool by_rows = true;  // Whether the rows of a tile lie along the reduced loop.
  bool packs = true;  // Rows of adjacent elements of the kernel's type stay where they are.
  int64_t along = 1;  // The extents of a tile.
  int64_t across = 1;
  int64_t blocks = 0;
  int64_t tiles = 0;  // Behind each block.
  int64_t parts = 1;
};

}  // namespace openaclnn::cpu
