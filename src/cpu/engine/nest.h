// Loop nests: the shapes and strides of a source and a destination, reduced to the fewest loops.
#pragma once

#include <array>
#include <span>

#include "core/view.h"
#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {

// A view's axes in row-major order, innermost first, with those merged that step as one. There is
// at least one.
class MergedAxes {
 public:
  explicit MergedAxes(const View& view);
  std::span<const Axis> get() const { return {axes_.data(), count_}; }

 private:
  std::array<Axis, kMaxRank> axes_;
  size_t count_ = 0;
};

struct Nest {
  Nest(std::byte* destination, const std::byte* source) : dst(destination), src(source) {}

  void add(Loop loop) {
    if (loop.extent > 1) loop_array[depth++] = loop;
  }
  std::span<Loop> loops() { return {loop_array.data(), depth}; }
  std::span<const Loop> loops() const { return {loop_array.data(), depth}; }
  int64_t elements() const {
    int64_t product = 1;
    for (const Loop& loop : loops()) product *= loop.extent;
    return product;
  }

  // Adds loops that take `from` in row-major order to the first positions of `to`, and simplifies
  // them. False if the rows of one do not divide those of the other, so that no nest can.
  bool pair_up(const View& from, const View& to);

  // Orders the loops so that the destination is written upwards, and merges them. Leaves at least
  // one, of extent 1 if need be.
  void simplify(int64_t dst_size, int64_t src_size);

  std::byte* dst;
  const std::byte* src;
  size_t depth = 0;
  std::array<Loop, kMaxRank> loop_array;  // Innermost first.
};

// Walks a view in row-major order, a run of evenly spaced elements at a time.
class Cursor {
 public:
  Cursor(const View& view, int64_t position);

  std::byte* address() const { return first_ + offset_ * size_; }
  int64_t step() const { return merged_.get()[0].stride * size_; }
  int64_t run() const { return merged_.get()[0].extent - index_[0]; }
  // By at most run().
  void advance(int64_t count);

 private:
  MergedAxes merged_;
  std::byte* first_;
  int64_t size_;
  int64_t offset_ = 0;
  std::array<int64_t, kMaxRank> index_;
};

}  // namespace openaclnn::cpu
