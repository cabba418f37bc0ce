// A row of the result takes two steps. The input's rows under it are combined into one, which the
// compiler vectorises whatever the window is. Then the window slides along that row.
#include <limits>
#include <memory>

#include "core/allocation.h"
#include "cpu/pieces.h"
#include "cpu/pooling/pooling.h"
#include "cpu/spatial/rows.h"

namespace openaclnn::cpu::spatial {
namespace {

// What one window covers along one axis.
struct Cover {
  int64_t first;
  int64_t count;  // Elements of the input, a dilation apart.
  int64_t size;  // Its factor of an average's divisor.
};

Cover cover_at(const Pooling& pooling, const Slide& slide, int64_t position) {
  if (pooling.is_adaptive) {
    const int64_t first = position * slide.input / slide.output;
    const int64_t count = divide_up((position + 1) * slide.input, slide.output) - first;
    return {first, count, count};
  }
  const Range taps = slide.taps_inside(position);
  const int64_t padded =
      std::min(slide.kernel, slide.input + slide.padding - slide.source(position, 0));
  return {slide.source(position, taps.first), taps.size(),
          pooling.counts_padding ? padded : taps.size()};
}

class Covers {
 public:
  explicit Covers(const Pooling& pooling) : pooling_(pooling) {
    for (size_t axis = 0; axis < kAxes; ++axis) {
      const Slide& slide = pooling.window.slides[axis];
      tables_[axis] = allocate_array<Cover>(static_cast<uint64_t>(slide.output));
      for (int64_t position = 0; position < slide.output; ++position)
        tables_[axis][position] = cover_at(pooling, slide, position);
    }
  }

  const Cover* along_width() const { return tables_[2].get(); }

  // Calls `visit` in order with the start, within its plane, of each row of the input under `row`.
  template <class Visit>
  void for_each_row_under(const OutputRow& row, Visit visit) const {
    const auto& [depth, height, width] = pooling_.window.slides;
    const Cover layers = tables_[0][row.depth];
    const Cover lines = tables_[1][row.height];
    for (int64_t i = 0; i < layers.count; ++i) {
      const int64_t layer = layers.first + i * depth.dilation;
      for (int64_t j = 0; j < lines.count; ++j)
        visit((layer * height.input + lines.first + j * height.dilation) * width.input);
    }
  }

  int64_t divisor(const OutputRow& row, const Cover& cover) const {
    if (pooling_.divisor != 0) return pooling_.divisor;
    return tables_[0][row.depth].size * tables_[1][row.height].size * cover.size;
  }

  // Of one row of the result, judged by a window in the middle.
  int64_t row_cost() const {
    const auto count = [&](size_t axis) {
      return tables_[axis][pooling_.window.slides[axis].output / 2].count + 1;
    };
    const Slide& width = pooling_.window.slides[2];
    return cost_of(count(0), count(1), width.input / 4 + width.output * count(2) / 2 + 1);
  }

 private:
  const Pooling& pooling_;
  std::array<std::unique_ptr<Cover[]>, kAxes> tables_;
};

// Without branches, which data would mispredict. Among equals PyTorch takes the first, but among
// NaN the last.
// NOLINTBEGIN(misc-redundant-expression): only NaN differs from itself.
template <class T>
bool beats(T value, T best, bool is_later) {
  const bool is_nan = value != value;
  return (value > best) | ((value == best) & !is_later) | (is_nan & (is_later | (best == best)));
}
// NOLINTEND(misc-redundant-expression)

template <class T>
void keep_larger(const T* __restrict row, int32_t start, int32_t length, T* __restrict best,
                 int32_t* __restrict origins) {
  for (int32_t i = 0; i < length; ++i) {
    const T value = row[i];
    const T kept = best[i];
    const int32_t origin = origins[i];
    const bool wins = beats(value, kept, true);
    best[i] = wins ? value : kept;
    origins[i] = wins ? start + i : origin;
  }
}

template <class T>
void slide_maximum(const Slide& width, const Cover* covers, const T* best, const int32_t* origins,
                   T* maxima, int32_t* indices) {
  for (int64_t position = 0; position < width.output; ++position) {
    const Cover& cover = covers[position];
    // The column past the row's end holds what an empty window gives.
    int64_t winner = cover.count > 0 ? cover.first : width.input;
    for (int64_t tap = 1; tap < cover.count; ++tap) {
      const int64_t column = cover.first + tap * width.dilation;
      const bool wins = beats(best[column], best[winner], origins[column] > origins[winner]);
      winner += (column - winner) & -int64_t{wins};
    }
    maxima[position] = best[winner];
    if (indices != nullptr) indices[position] = origins[winner];
  }
}

template <class T>
T lowest_of(DType dtype) {
  if constexpr (std::floating_point<T>) {
    return -std::numeric_limits<T>::infinity();
  } else {
    return dtype == ACL_UINT8 ? 0 : INT64_MIN >> (64 - info(dtype).bits);
  }
}

template <class T>
void max_pool_as(const Pooling& pooling, const View& input, const View& output, int32_t* indices) {
  const Covers covers(pooling);
  const Slide& width = pooling.window.slides[2];
  const int64_t plane_size = pooling.window.inputs();
  const int64_t columns = width.input + 1;
  const T lowest = lowest_of<T>(input.dtype);
  const Parallel rows(output.count / width.output, covers.row_cost(),
                      (3 * columns + width.output) * int64_t{sizeof(T)});
  rows.run([&](int64_t first, int64_t end, std::byte* scratch) {
    T* const widened = reinterpret_cast<T*>(scratch);
    T* const best = widened + columns;
    T* const result = best + columns;
    auto* const origins = reinterpret_cast<int32_t*>(result + width.output);
    for (int64_t index = first; index < end; ++index) {
      const OutputRow row(pooling.window, index);
      std::fill_n(best, columns, lowest);
      std::fill_n(origins, columns, kNoIndex);
      covers.for_each_row_under(row, [&](int64_t start) {
        const int64_t at = row.plane * plane_size + start;
        const auto origin = static_cast<int32_t>(start);
        const auto length = static_cast<int32_t>(width.input);
        if (origins[0] == kNoIndex) {
          for (int32_t i = 0; i < length; ++i) origins[i] = origin + i;
        }
        keep_larger(read_widened(input, at, length, widened), origin, length, best, origins);
      });
      const int64_t written = index * width.output;
      T* const maxima = widened_place(output, written, result);
      slide_maximum(width, covers.along_width(), best, origins, maxima,
                    indices != nullptr ? indices + written : nullptr);
      write_narrowed(output, written, width.output, maxima);
    }
  });
}

// The lowest integer over -1 would trap.
template <class T>
T quotient(T sum, int64_t divisor) {
  return std::integral<T> && divisor == -1 ? -sum : sum / static_cast<T>(divisor);
}

template <class T>
void average_pool_as(const Pooling& pooling, const View& input, const View& output) {
  const Covers covers(pooling);
  const Slide& width = pooling.window.slides[2];
  const int64_t plane_size = pooling.window.inputs();
  const Parallel rows(output.count / width.output, covers.row_cost(),
                      (2 * width.input + width.output) * int64_t{sizeof(T)});
  rows.run([&](int64_t first, int64_t end, std::byte* scratch) {
    T* const widened = reinterpret_cast<T*>(scratch);
    T* const sums = widened + width.input;
    for (int64_t index = first; index < end; ++index) {
      const OutputRow row(pooling.window, index);
      std::fill_n(sums, width.input, T{0});
      covers.for_each_row_under(row, [&](int64_t start) {
        const int64_t at = row.plane * plane_size + start;
        add_row(read_widened(input, at, width.input, widened), width.input, sums);
      });
      T* const averages = widened_place(output, index * width.output, sums + width.input);
      for (int64_t position = 0; position < width.output; ++position) {
        const Cover& cover = covers.along_width()[position];
        T sum = 0;
        for (int64_t tap = 0; tap < cover.count; ++tap) sum += sums[cover.first + tap];
        averages[position] = quotient(sum, covers.divisor(row, cover));
      }
      write_narrowed(output, index * width.output, width.output, averages);
    }
  });
}

// Whether a sum goes through so many additions in turn that FLOAT would drift.
bool has_long_sums(const Pooling& pooling) {
  constexpr int64_t kMostAdditions = 512;
  const auto span = [&](const Slide& slide) {
    return pooling.is_adaptive ? divide_up(slide.input, slide.output)
                               : std::min(slide.kernel, slide.input);
  };
  const auto& [depth, height, width] = pooling.window.slides;
  return span(depth) * span(height) + span(width) > kMostAdditions;
}

}  // namespace

void max_pool(const Pooling& pooling, const View& input, const View& output, int32_t* indices) {
  with_widened_type(input.dtype,
                    [&]<class T>() { max_pool_as<T>(pooling, input, output, indices); });
}

void max_pool_gradient(const Window& window, const View& of_output, const int64_t* indices,
                       const View& of_input) {
  const int64_t outputs = window.outputs();
  with_computed_type(of_input.dtype, [&]<class T>() {
    const auto add = [&](int64_t plane, T* sums, T* widened) {
      const T* terms = read_widened(of_output, plane * outputs, outputs, widened);
      const int64_t* targets = indices + plane * outputs;
      for (int64_t i = 0; i < outputs; ++i) {
        if (targets[i] != kNoIndex) sums[targets[i]] += terms[i];
      }
    };
    accumulate_planes<T>(of_input, window.inputs(), cost_of(window.inputs() + 4 * outputs), outputs,
                         add);
  });
}

void average_pool(const Pooling& pooling, const View& input, const View& output) {
  if (is_float(input.dtype) && has_long_sums(pooling))
    return average_pool_as<double>(pooling, input, output);
  with_widened_type(input.dtype, [&]<class T>() { average_pool_as<T>(pooling, input, output); });
}

void average_pool_gradient(const Pooling& pooling, const View& of_output, const View& of_input) {
  const Covers covers(pooling);
  const Slide& width = pooling.window.slides[2];
  const int64_t rows = pooling.window.outputs() / width.output;
  with_computed_type(of_input.dtype, [&]<class T>() {
    const auto add = [&](int64_t plane, T* sums, T* shares) {
      for (int64_t index = plane * rows; index < (plane + 1) * rows; ++index) {
        const OutputRow row(pooling.window, index);
        const T* terms =
            read_widened(of_output, index * width.output, width.output, shares + width.input);
        std::fill_n(shares, width.input, T{0});
        for (int64_t position = 0; position < width.output; ++position) {
          const Cover& cover = covers.along_width()[position];
          const T share = quotient(terms[position], covers.divisor(row, cover));
          for (int64_t tap = 0; tap < cover.count; ++tap) shares[cover.first + tap] += share;
        }
        covers.for_each_row_under(
            row, [&](int64_t start) { add_row(shares, width.input, sums + start); });
      }
    };
    accumulate_planes<T>(of_input, pooling.window.inputs(), cost_of(rows, covers.row_cost() / 4),
                         width.input + width.output, add);
  });
}

}  // namespace openaclnn::cpu::spatial
