#include "cpu/convolution/products.h"
#include "cpu/convolution/tiling.h"
#include "cpu/dense/temporary.h"
#include "cpu/pieces.h"
#include "cpu/spatial/rows.h"

namespace openaclnn::cpu::spatial {
namespace {

// The largest product of one step. An unfolded block then fits the second-level cache.
constexpr int64_t kBlockRows = 512;
constexpr int64_t kBlockColumns = 8 * kGemmStrip;
constexpr int64_t kBlockDepth = 256;
// With fewer tasks than this, as with a batch of 1, blocks shrink to make more.
constexpr int64_t kEnoughTasks = 8;
// Below this, unfolding and packing cost too much for the products that share them.
constexpr int64_t kShortestSide = 2 * kGemmStrip;

// The sides of the largest step, and what follows from them.
template <class T>
struct Step {
  int64_t rows;
  int64_t columns;
  int64_t depth;

  // A thread's buffers: one for each matrix, and then gemm's.
  struct Buffers {
    std::byte* a;
    std::byte* b;
    T* sums;
    std::byte* for_gemm;
    T* rest;
  };

  Buffers buffers(std::byte* scratch) const {
    std::byte* b = scratch + bytes_of(rows * depth);
    std::byte* sums = b + bytes_of(depth * columns);
    return {scratch, b, reinterpret_cast<T*>(sums), sums + bytes_of(rows * columns),
            reinterpret_cast<T*>(scratch + scratch_bytes())};
  }
  int64_t scratch_bytes() const {
    return bytes_of(rows * depth) + bytes_of(depth * columns) + bytes_of(rows * columns) +
           gemm_scratch_bytes<T>(rows, columns, depth);
  }
  // Of `count` steps. Vectors do many products in the time of one plain operation.
  int64_t cost(int64_t count) const { return cost_of(count, (rows / 16 + 1) * columns * depth); }

  static int64_t bytes_of(int64_t elements) { return round_up(elements * int64_t{sizeof(T)}, 64); }
};

// The three tensors as matrices.
struct Factors {
  explicit Factors(const ConvolutionProblem& problem)
      : p(problem),
        image(p.image, p.window, p.groups, p.image_channels),
        features(p.features, Unfolded::identity(p.window.outputs()), p.groups, p.feature_channels) {
  }

  Matrix weight(int64_t group) const {
    const Matrix all{p.weight.first(), p.weight.dtype, image.rows(), 1};
    return all.from(group * p.feature_channels, 0);
  }

  // Sets each row of `sums` to the bias of its channel, or to 0.
  template <class T>
  void start(const Matrix& sums, int64_t first_channel, int64_t rows, int64_t columns) const {
    const T* bias = reinterpret_cast<const T*>(p.bias);
    for (int64_t row = 0; row < rows; ++row) {
      std::fill_n(sums.from(row, 0).elements<T>(), columns,
                  bias != nullptr ? bias[first_channel + row] : T{0});
    }
  }

  ConvolutionProblem p;
  Unfolded image;
  Unfolded features;
};

// The features. Or an image that needs no folding, since the weight's transpose gives it directly.
// A task owns some channels of a tile.
template <class T>
class Gathering final : public PreparedConvolution, Factors {
 public:
  explicit Gathering(const ConvolutionProblem& problem) : Factors(problem) {}

  void run() const override {
    tasks_.run([&](int64_t first, int64_t end, std::byte* scratch) {
      for (int64_t task = first; task < end; ++task) {
        const int64_t tile = task / cuts_.rows.count();
        compute(tile / cuts_.tiles.count(), cuts_.rows[task % cuts_.rows.count()],
                cuts_.tiles[tile % cuts_.tiles.count()], step_.buffers(scratch));
      }
    });
  }

 private:
  struct Cuts {
    Pieces rows;
    ColumnTiles tiles;

    int64_t count() const { return rows.count() * tiles.count(); }
  };

  Cuts cut() const {
    for (int64_t rows = kBlockRows, columns = kBlockColumns;;) {
      const Cuts cuts{{to_.channels(), rows, 4}, {p, columns}};
      const bool has_enough = cuts.count() * p.groups >= kEnoughTasks;
      if (has_enough || std::max(rows, columns) < 2 * kShortestSide) return cuts;
      (rows > columns ? rows : columns) /= 2;
    }
  }

  void compute(int64_t group, Range rows, const ColumnTile& tile,
               const typename Step<T>::Buffers& buffers) const {
    const auto out = [&](int64_t sample) {
      return to_.planes(tile.samples.first + sample, group).from(rows.first, tile.positions.first);
    };
    const bool is_in_place = tile.samples.size() == 1 && out(0).dtype == kTypeOf<T>;
    const Matrix sums = is_in_place ? out(0) : Matrix::of(buffers.sums, tile.size());
    const Matrix a = p.unknown == Unknown::image ? weight(group).transposed() : weight(group);
    start<T>(sums, group * to_.channels() + rows.first, rows.size(), tile.size());
    for (int64_t i = 0; i < depths_.count(); ++i) {
      const Range depth = depths_[i];
      gemm<T>({rows.size(), tile.size(), depth.size(), a.from(rows.first, depth.first),
               from_.block(group, depth, tile, buffers.b), sums, 1, 1},
              buffers.for_gemm);
    }
    const int64_t width = tile.positions.size();
    for (int64_t sample = 0; sample < tile.samples.size() && !is_in_place; ++sample)
      cast_matrix(sums.from(0, sample * width), out(sample), rows.size(), width);
  }

  const Unfolded& from_ = p.unknown == Unknown::image ? features : image;
  const Unfolded& to_ = p.unknown == Unknown::image ? image : features;
  Cuts cuts_ = cut();
  Pieces depths_{from_.rows(), kBlockDepth};
  Step<T> step_{cuts_.rows.largest(), cuts_.tiles.largest(), depths_.largest()};
  Parallel tasks_{p.groups * cuts_.count(), step_.cost(depths_.count()), step_.scratch_bytes()};
};

// The image. Windows overlap, so a task owns whole planes: some channels of some samples.
template <class T>
class Folding final : public PreparedConvolution, Factors {
 public:
  explicit Folding(const ConvolutionProblem& problem) : Factors(problem) {}

  void run() const override {
    tasks_.run([&](int64_t first, int64_t end, std::byte* scratch) {
      for (int64_t task = first; task < end; ++task) {
        const int64_t part = task / channels_.count();
        compute(part % p.groups, channels_[task % channels_.count()],
                tiles_.samples[part / p.groups], step_.buffers(scratch));
      }
    });
  }

 private:
  void compute(int64_t group, Range channels, Range samples,
               const typename Step<T>::Buffers& buffers) const {
    const auto out = [&](int64_t sample) {
      return image.planes(samples.first + sample, group).from(channels.first, 0);
    };
    const Matrix planes = is_in_place_ ? out(0) : Matrix::of(buffers.rest, plane_size_);
    const int64_t pitch = is_in_place_ ? image.sample_pitch() : channels.size() * plane_size_;
    for (int64_t sample = 0; sample < samples.size(); ++sample) {
      start<T>(planes.skip(sample * pitch), group * p.image_channels + channels.first,
               channels.size(), plane_size_);
    }
    const Matrix a = weight(group).transposed().from(channels.first * taps_, 0);
    const int64_t rows = channels.size() * taps_;
    for (int64_t piece = 0; piece < tiles_.positions.count(); ++piece) {
      const ColumnTile tile{samples, tiles_.positions[piece]};
      for (int64_t row = 0; row < rows; row += step_.rows) {
        const Range some{row, std::min(row + step_.rows, rows)};
        for (int64_t i = 0; i < depths_.count(); ++i) {
          const Range depth = depths_[i];
          gemm<T>({some.size(), tile.size(), depth.size(), a.from(row, depth.first),
                   features.block(group, depth, tile, buffers.b),
                   Matrix::of(buffers.sums, tile.size()), 1, static_cast<T>(i > 0)},
                  buffers.for_gemm);
        }
        fold(p.window, {some, tile.positions, samples.size(), pitch}, buffers.sums,
             planes.elements<T>());
      }
    }
    for (int64_t sample = 0; sample < samples.size() && !is_in_place_; ++sample)
      cast_matrix(planes.skip(sample * pitch), out(sample), channels.size(), plane_size_);
  }

  int64_t rows_of_a_task() const {
    const int64_t tasks = divide_up(kEnoughTasks, p.groups * tiles_.samples.count());
    return std::clamp(image.rows() / tasks, kShortestSide, kGemmRows);
  }

  int64_t buffered_bytes() const {
    if (is_in_place_) return 0;
    return Step<T>::bytes_of(tiles_.samples.largest() * channels_.largest() * plane_size_);
  }

  int64_t taps_ = p.window.taps();
  int64_t plane_size_ = p.window.inputs();
  bool is_in_place_ = p.image.dtype == kTypeOf<T>;
  ColumnTiles tiles_{p, kBlockColumns};
  Pieces channels_{p.image_channels, rows_of_a_task() / taps_};
  Pieces depths_{p.feature_channels, kBlockDepth};
  Step<T> step_{std::min(channels_.largest() * taps_, kGemmRows), tiles_.largest(),
                depths_.largest()};
  Parallel tasks_{tiles_.samples.count() * p.groups * channels_.count(),
                  step_.cost(tiles_.positions.count() * depths_.count()),
                  step_.scratch_bytes() + buffered_bytes()};
};

// The weight. A task owns a block of it, and goes through the tiles in order. A weight of few
// blocks is summed in several parts, which are then added in order.
template <class T>
class WeightSums final : public PreparedConvolution, Factors {
 public:
  explicit WeightSums(const ConvolutionProblem& problem) : Factors(problem) {}

  void run() const override {
    tasks_.run([&](int64_t first, int64_t end, std::byte* scratch) {
      for (int64_t task = first; task < end; ++task) {
        const int64_t strip = task % blocks_ / columns_.count();
        compute(task / blocks_, strip / rows_.count(), rows_[strip % rows_.count()],
                columns_[task % columns_.count()], step_.buffers(scratch));
      }
    });
    if (parts_.count() == 1) return;
    T* const total = partial_sums_.elements<T>();
    for (int64_t part = 1; part < parts_.count(); ++part)
      add_row(total + part * p.weight.count, p.weight.count, total);
    cast_elements(total, kTypeOf<T>, p.weight.first(), p.weight.dtype, p.weight.count);
  }

 private:
  void compute(int64_t part, int64_t group, Range rows, Range columns,
               const typename Step<T>::Buffers& buffers) const {
    const Matrix sums = Matrix::of(buffers.sums, columns.size());
    const Range tiles = parts_[part];
    for (int64_t i = tiles.first; i < tiles.end; ++i) {
      const ColumnTile tile = tiles_[i];
      gemm<T>(
          {rows.size(), columns.size(), tile.size(), features.block(group, rows, tile, buffers.a),
           image.block(group, columns, tile, buffers.b).transposed(), sums, 1,
           static_cast<T>(i > tiles.first)},
          buffers.for_gemm);
    }
    const Matrix out = parts_.count() == 1
                           ? weight(group)
                           : Matrix::of(partial_sums_.elements<T>(), image.rows())
                                 .from((part * p.groups + group) * p.feature_channels, 0);
    cast_matrix(sums, out.from(rows.first, columns.first), rows.size(), columns.size());
  }

  Pieces rows_{p.feature_channels, kGemmRows, 4};
  Pieces columns_{image.rows(), kBlockColumns, kGemmStrip};
  int64_t blocks_ = p.groups * rows_.count() * columns_.count();
  ColumnTiles tiles_{p, kBlockDepth};
  Pieces parts_{tiles_.count(), divide_up(tiles_.count(), divide_up(kEnoughTasks, blocks_))};
  Temporary partial_sums_{kTypeOf<T>, {parts_.count() > 1 ? parts_.count() : 0, p.weight.count}};
  Step<T> step_{rows_.largest(), columns_.largest(), tiles_.largest()};
  Parallel tasks_{parts_.count() * blocks_, step_.cost(parts_.largest()), step_.scratch_bytes()};
};

template <class T>
std::unique_ptr<PreparedConvolution> prepare_as(const ConvolutionProblem& problem) {
  if (problem.unknown == Unknown::weight) return std::make_unique<WeightSums<T>>(problem);
  if (problem.unknown == Unknown::image && !Factors(problem).image.is_plain())
    return std::make_unique<Folding<T>>(problem);
  return std::make_unique<Gathering<T>>(problem);
}

}  // namespace

std::unique_ptr<PreparedConvolution> prepare_products(const ConvolutionProblem& problem) {
  if (problem.weight.dtype == ACL_INT64) return prepare_as<uint64_t>(problem);
  return problem.weight.dtype == ACL_DOUBLE ? prepare_as<double>(problem)
                                            : prepare_as<float>(problem);
}

}  // namespace openaclnn::cpu::spatial
