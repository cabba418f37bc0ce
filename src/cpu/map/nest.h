// The operands of one output of `map`, reduced to the fewest loops.
#pragma once

#include <array>
#include <span>

#include "cpu/map/member.h"

namespace openaclnn::cpu {

// Operand 0 is the output, and the inputs follow. Broadcasting is a step of 0.
class MapNest {
 public:
  using Steps = std::array<int64_t, kMaxMapInputs + 1>;  // In bytes.

  struct Level {
    int64_t extent;
    Steps steps;
  };

  MapNest(const Member& member, size_t arity);

  // At least two, innermost first. The output is written upwards, and the first two make a tile.
  std::span<const Level> loops() const { return {loops_.data(), depth_}; }
  // From each operand's first() to where the loops start.
  const Steps& start() const { return start_; }
  // Whether an input's elements are closest along the second loop.
  bool transposes() const { return transposes_; }

 private:
  void add_axes(const Member& member);
  void simplify();
  void choose_second_loop();

  size_t operands_;
  size_t depth_ = 0;
  bool transposes_ = false;
  Steps start_{};
  std::array<Level, kMaxRank> loops_;
};

}  // namespace openaclnn::cpu
