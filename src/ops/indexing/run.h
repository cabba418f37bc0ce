// The innermost loop of a gather or a scatter.
#pragma once

#include <cstdint>

namespace openaclnn {

// One number for each operand, in elements. The list is what is gathered into or scattered from.
struct Distances {
  int64_t tensor = 0;
  int64_t positions = 0;
  int64_t list = 0;

  bool operator==(const Distances&) const = default;
  void add(int64_t times, Distances step) {
    tensor += times * step.tensor;
    positions += times * step.positions;
    list += times * step.list;
  }
};

// Pairs of a selected element and one of the list.
struct IndexedRun {
  int64_t count;
  Distances start;
  Distances step;
  const int64_t* positions;
  int64_t pitch;

  int64_t first_selected() const { return start.tensor + positions[start.positions] * pitch; }
  // Whether the elements are adjacent on both sides.
  bool is_row() const { return step == Distances{1, 0, 1}; }

  // Calls `visit(selected, listed)` with the distances of each pair, in order.
  template <class Visit>
  [[gnu::always_inline]] void for_each(Visit visit) const {
    const IndexedRun run = *this;  // No store can change a copy, so it stays in registers.
    Distances at = run.start;
    for (int64_t i = 0; i < run.count; ++i, at.add(1, run.step))
      visit(at.tensor + run.positions[at.positions] * run.pitch, at.list);
  }
};

}  // namespace openaclnn
