// Loops over the rows and planes of row-major tensors. They compute in T, and cast inside each
// task.
#pragma once

#include <algorithm>
#include <concepts>

#include "core/extents.h"
#include "core/view.h"
#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "cpu/spatial/window.h"

namespace openaclnn::cpu::spatial {

// Calls `body.template operator()<T>()` with the type that `dtype` is computed in.
template <class Body>
void with_widened_type(DType dtype, Body body) {
  if (!is_float(dtype)) return body.template operator()<int64_t>();
  with_computed_type(dtype, body);
}

// For Parallel: the cost of so many steps of plain code.
template <std::same_as<int64_t>... Factors>
int64_t cost_of(Factors... factors) {
  return saturating_product(std::array{int64_t{4}, factors...});
}

template <class T>
void add_row(const T* __restrict row, int64_t length, T* __restrict sums) {
  for (int64_t i = 0; i < length; ++i) sums[i] += row[i];
}

// Where a row of the result lies.
struct OutputRow {
  OutputRow(const Window& window, int64_t index)
      : plane(index / window.slides[1].output / window.slides[0].output),
        depth(index / window.slides[1].output % window.slides[0].output),
        height(index % window.slides[1].output) {}

  int64_t plane;
  int64_t depth;
  int64_t height;
};

// A gradient, whose terms may meet anywhere in a plane. So each plane is one task's: `add(plane,
// sums, scratch)` gets zeros to add to, and `scratch_count` elements of its own.
template <class T, class Add>
void accumulate_planes(const View& to, int64_t plane_size, int64_t plane_cost,
                       int64_t scratch_count, Add add) {
  const int64_t buffered = to.dtype == kTypeOf<T> ? 0 : plane_size;
  const Parallel planes(to.count / plane_size, plane_cost,
                        (scratch_count + buffered) * int64_t{sizeof(T)});
  planes.run([&](int64_t first, int64_t end, std::byte* memory) {
    T* const scratch = reinterpret_cast<T*>(memory);
    for (int64_t plane = first; plane < end; ++plane) {
      T* const sums = widened_place(to, plane * plane_size, scratch + scratch_count);
      std::fill_n(sums, plane_size, T{0});
      add(plane, sums, scratch);
      write_narrowed(to, plane * plane_size, plane_size, sums);
    }
  });
}

}  // namespace openaclnn::cpu::spatial
