// How the matrices of a convolution are cut. The cuts depend on the shape alone, and so do the
// bits.
#pragma once

#include "cpu/convolution/convolution.h"
#include "cpu/convolution/unfold.h"
#include "cpu/matmul/gemm.h"
#include "cpu/pieces.h"

namespace openaclnn::cpu::spatial {

// Nearly equal pieces of about `size` or less. All but the last are multiples of `unit`.
class Pieces {
 public:
  Pieces(int64_t total, int64_t size, int64_t unit = 1) : total_(total), unit_(unit) {
    const int64_t units = std::max<int64_t>(total / unit, 1);
    count_ = divide_up(units, std::max<int64_t>(size / unit, 1));
    units_each_ = units / count_;
    longer_ = units % count_;
  }

  int64_t count() const { return count_; }
  Range operator[](int64_t i) const { return {start(i), i + 1 < count_ ? start(i + 1) : total_}; }
  int64_t largest() const { return std::max((*this)[0].size(), (*this)[count_ - 1].size()); }

 private:
  int64_t start(int64_t i) const { return (i * units_each_ + std::min(i, longer_)) * unit_; }

  int64_t total_;
  int64_t unit_;
  int64_t count_;
  int64_t units_each_;
  int64_t longer_;  // How many have one more.
};

// Some columns: a part of one sample's positions, or all those of several samples.
struct ColumnTile {
  Range samples;
  Range positions;

  int64_t size() const { return samples.size() * positions.size(); }
};

// Small planes go side by side, or packing the weights would take as long as multiplying by them.
struct ColumnTiles {
  ColumnTiles(const ConvolutionShape& shape, int64_t size)
      : samples(shape.batch, size / shape.window.outputs()),
        positions(shape.window.outputs(), size, kGemmStrip) {}

  int64_t count() const { return samples.count() * positions.count(); }
  ColumnTile operator[](int64_t i) const {
    return {samples[i / positions.count()], positions[i % positions.count()]};
  }
  int64_t largest() const { return samples.largest() * positions.largest(); }

  Pieces samples;
  Pieces positions;
};

// The unfolded form of the image, or with a window of one tap, the features.
class Unfolded {
 public:
  Unfolded(const View& tensor, const Window& window, int64_t groups, int64_t channels)
      : planes_{tensor.first(), tensor.dtype, window.inputs(), 1},
        window_(window),
        groups_(groups),
        channels_(channels) {
    is_plain_ = std::ranges::all_of(window.slides, [](const Slide& slide) {
      return slide.kernel == 1 && slide.stride == 1 && slide.padding == 0 &&
             slide.input == slide.output;
    });
    if (is_plain_) window_ = identity(window.inputs());
  }

  // One that has a whole plane as its only row.
  static Window identity(int64_t plane_size) {
    return {1, {Slide{}, Slide{}, Slide{plane_size, plane_size}}};
  }

  // Whether unfolding changes nothing.
  bool is_plain() const { return is_plain_; }
  const Window& window() const { return window_; }
  int64_t channels() const { return channels_; }
  int64_t rows() const { return channels_ * window_.taps(); }
  int64_t sample_pitch() const { return groups_ * channels_ * planes_.row_stride; }

  // The tensor itself, with a row for each channel of a group.
  Matrix planes(int64_t sample, int64_t group) const {
    return planes_.from((sample * groups_ + group) * channels_, 0);
  }

  // Where it is if possible, and otherwise in `buffer`.
  Matrix block(int64_t group, Range rows, const ColumnTile& tile, std::byte* buffer) const {
    const Matrix first = planes(tile.samples.first, group);
    if (is_plain_ && tile.samples.size() == 1) return first.from(rows.first, tile.positions.first);
    unfold(window_, {rows, tile.positions, tile.samples.size(), sample_pitch()},
           size_of(first.dtype), first.data, buffer);
    return {buffer, first.dtype, tile.size(), 1};
  }

 private:
  Matrix planes_;
  Window window_;
  int64_t groups_;
  int64_t channels_;
  bool is_plain_;
};

}  // namespace openaclnn::cpu::spatial
