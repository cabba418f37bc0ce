// Every interpolation is separable. A row of the result takes two steps: the input's rows under it
// are blended into one, which the compiler vectorises, and that row is resized. The gradient takes
// the same steps backwards. Where rows shrink so far that most of their elements count for nothing,
// the steps change places.
#include <cstring>
#include <utility>

#include "cpu/dense/dense.h"
#include "cpu/resize/resize.h"
#include "cpu/resize/taps.h"
#include "cpu/spatial/rows.h"

namespace openaclnn::cpu::spatial {
namespace {

template <class T>
struct Grid {
  explicit Grid(const Resizing& resizing)
      : window(resizing.window), depth(resizing, 0), height(resizing, 1), width(resizing, 2) {}

  // Calls `visit` with the start, within its plane, and the weight of each input row under `row`.
  template <class Visit>
  void for_each_row_under(const OutputRow& row, Visit visit) const {
    for (const auto& layer : depth.at(row.depth)) {
      for (const auto& line : height.at(row.height)) {
        visit((layer.source * window.slides[1].input + line.source) * window.slides[2].input,
              layer.weight * line.weight);
      }
    }
  }

  bool skips_most_columns() const { return window.slides[2].input > 16 * window.slides[2].output; }

  // The steps that one row of the result takes.
  int64_t row_steps() const {
    if (skips_most_columns())
      return depth.count() * height.count() * 2 * width.count() * window.slides[2].output;
    return depth.count() * height.count() * window.slides[2].input +
           2 * width.count() * window.slides[2].output;
  }

  const Window& window;
  Taps<T> depth, height, width;
};

// Calls `body.template operator()<kCount>()`, so that the loop over the taps is unrolled.
template <class Body>
void with_tap_count(int64_t count, Body body) {
  if (count == 1) body.template operator()<1>();
  if (count == 2) body.template operator()<2>();
  if (count == 4) body.template operator()<4>();
}

template <class T>
void add_weighted(const T* __restrict row, T weight, int64_t length, T* __restrict sums) {
  for (int64_t i = 0; i < length; ++i) sums[i] += weight * row[i];
}

template <class T>
void resize_row(const Taps<T>& taps, const T* __restrict row, int64_t length, T* __restrict out) {
  with_tap_count(taps.count(), [&]<int kCount>() {
    const auto* tap = taps.at(0).data();
    for (int64_t i = 0; i < length; ++i, tap += kCount) {
      T sum = tap[0].weight * row[tap[0].source];
      for (int k = 1; k < kCount; ++k) sum += tap[k].weight * row[tap[k].source];
      out[i] = sum;
    }
  });
}

template <class T>
void spread_row(const Taps<T>& taps, const T* __restrict row, int64_t length, T* __restrict sums) {
  with_tap_count(taps.count(), [&]<int kCount>() {
    const auto* tap = taps.at(0).data();
    for (int64_t i = 0; i < length; ++i, tap += kCount) {
      for (int k = 0; k < kCount; ++k) sums[tap[k].source] += tap[k].weight * row[i];
    }
  });
}

template <class T>
void resize_then_blend(const Grid<T>& grid, const View& input, const View& output) {
  const int64_t length = grid.window.slides[2].output;
  const int64_t plane_size = grid.window.inputs();
  const DenseInput widened(input, kTypeOf<T>);
  const Parallel rows(output.count / length, cost_of(grid.row_steps()),
                      2 * length * int64_t{sizeof(T)});
  rows.run([&](int64_t first, int64_t end, std::byte* scratch) {
    T* const resized = reinterpret_cast<T*>(scratch);
    for (int64_t index = first; index < end; ++index) {
      const OutputRow row(grid.window, index);
      const T* plane = widened.elements<T>() + row.plane * plane_size;
      T* const out = widened_place(output, index * length, resized + length);
      std::fill_n(out, length, T{0});
      grid.for_each_row_under(row, [&](int64_t start, T weight) {
        resize_row(grid.width, plane + start, length, resized);
        add_weighted(resized, weight, length, out);
      });
      write_narrowed(output, index * length, length, out);
    }
  });
}

template <class T>
void blend_then_resize(const Grid<T>& grid, const View& input, const View& output) {
  const Slide& width = grid.window.slides[2];
  const int64_t plane_size = grid.window.inputs();
  const Parallel rows(output.count / width.output, cost_of(grid.row_steps()),
                      (2 * width.input + width.output) * int64_t{sizeof(T)});
  rows.run([&](int64_t first, int64_t end, std::byte* scratch) {
    T* const widened = reinterpret_cast<T*>(scratch);
    T* const blended = widened + width.input;
    for (int64_t index = first; index < end; ++index) {
      const OutputRow row(grid.window, index);
      std::fill_n(blended, width.input, T{0});
      grid.for_each_row_under(row, [&](int64_t start, T weight) {
        const int64_t at = row.plane * plane_size + start;
        add_weighted(read_widened(input, at, width.input, widened), weight, width.input, blended);
      });
      T* const out = widened_place(output, index * width.output, blended + width.input);
      resize_row(grid.width, blended, width.output, out);
      write_narrowed(output, index * width.output, width.output, out);
    }
  });
}

template <size_t kSize>
void pick_row(const Taps<float>& taps, const std::byte* row, int64_t length, std::byte* out) {
  const auto* tap = taps.at(0).data();
  for (int64_t i = 0; i < length; ++i, out += kSize)
    std::memcpy(out, row + tap[i].source * int64_t{kSize}, kSize);
}

// Nearest neighbours are moved, so every bit of them stays.
void pick_nearest(const Resizing& resizing, const View& input, const View& output) {
  const Grid<float> grid(resizing);
  const int64_t length = grid.window.slides[2].output;
  const int64_t row_bytes = length * output.size;
  const int64_t plane_size = grid.window.inputs();
  const auto pick = input.size == 1   ? pick_row<1>
                    : input.size == 2 ? pick_row<2>
                    : input.size == 4 ? pick_row<4>
                                      : pick_row<8>;
  const Parallel rows(output.count / length, cost_of(2 * length));
  rows.run([&](int64_t first, int64_t end, std::byte*) {
    const std::byte* previous = nullptr;
    for (int64_t index = first; index < end; ++index) {
      const OutputRow row(grid.window, index);
      std::byte* const out = output.first() + index * row_bytes;
      grid.for_each_row_under(row, [&](int64_t start, float) {
        const std::byte* source = input.first() + (row.plane * plane_size + start) * input.size;
        if (std::exchange(previous, source) == source) {
          std::memcpy(out, out - row_bytes, static_cast<size_t>(row_bytes));
        } else {
          pick(grid.width, source, length, out);
        }
      });
    }
  });
}

}  // namespace

void resize(const Resizing& resizing, const View& input, const View& output) {
  if (resizing.interpolation == Interpolation::nearest ||
      resizing.interpolation == Interpolation::nearest_exact) {
    return pick_nearest(resizing, input, output);
  }
  with_computed_type(input.dtype, [&]<class T>() {
    const Grid<T> grid(resizing);
    (grid.skips_most_columns() ? resize_then_blend<T> : blend_then_resize<T>)(grid, input, output);
  });
}

void resize_gradient(const Resizing& resizing, const View& of_output, const View& of_input) {
  const Slide& width = resizing.window.slides[2];
  const int64_t rows = resizing.window.outputs() / width.output;
  with_computed_type(of_input.dtype, [&]<class T>() {
    const Grid<T> grid(resizing);
    const auto add = [&](int64_t plane, T* sums, T* shares) {
      for (int64_t index = plane * rows; index < (plane + 1) * rows; ++index) {
        const T* terms =
            read_widened(of_output, index * width.output, width.output, shares + width.input);
        const OutputRow row(grid.window, index);
        if (grid.skips_most_columns()) {
          grid.for_each_row_under(row, [&](int64_t start, T weight) {
            for (int64_t i = 0; i < width.output; ++i) shares[i] = weight * terms[i];
            spread_row(grid.width, shares, width.output, sums + start);
          });
        } else {
          std::fill_n(shares, width.input, T{0});
          spread_row(grid.width, terms, width.output, shares);
          grid.for_each_row_under(row, [&](int64_t start, T weight) {
            add_weighted(shares, weight, width.input, sums + start);
          });
        }
      }
    };
    accumulate_planes<T>(of_input, grid.window.inputs(), cost_of(rows, grid.row_steps()),
                         width.input + width.output, add);
  });
}

}  // namespace openaclnn::cpu::spatial
