// Which elements of the input make up each of the result, along one axis. Coordinates are rounded
// as in PyTorch, whose choice of a nearest neighbour depends on that.
#pragma once

#include <cmath>
#include <limits>
#include <memory>

#include "core/allocation.h"
#include "cpu/resize/resize.h"

namespace openaclnn::cpu::spatial {

template <class T>
class Taps {
 public:
  struct Tap {
    int32_t source;
    T weight;
  };

  Taps(const Resizing& resizing, size_t axis)
      : slide_(resizing.window.slides[axis]),
        scale_(resizing.scales[axis]),
        aligns_corners_(resizing.aligns_corners) {
    using enum Interpolation;
    const bool is_used = axis >= kAxes - resizing.window.rank;
    const Interpolation kind = is_used ? resizing.interpolation : nearest;
    count_ = kind == cubic ? 4 : kind == linear ? 2 : 1;
    taps_ = allocate_array<Tap>(static_cast<uint64_t>(slide_.output * count_));
    for (int64_t position = 0; position < slide_.output; ++position) {
      Tap* const taps = &taps_[position * count_];
      if (kind == nearest) *taps = tap(nearest_source(position), 1);
      if (kind == nearest_exact) *taps = tap(exactly_nearest_source(position), 1);
      if (kind == linear) set_linear(position, taps);
      if (kind == cubic) set_cubic(position, taps);
    }
  }

  // For each position: 1, 2 or 4.
  int64_t count() const { return count_; }
  std::span<const Tap> at(int64_t position) const {
    return {&taps_[position * count_], static_cast<size_t>(count_)};
  }

 private:
  Tap tap(int64_t source, T weight) const {
    return {static_cast<int32_t>(std::clamp<int64_t>(source, 0, slide_.input - 1)), weight};
  }

  // The distance between two elements of the result, in elements of the input.
  template <class Real>
  Real step() const {
    if (aligns_corners_) {
      return static_cast<Real>(slide_.input - 1) /
             static_cast<Real>(std::max<int64_t>(slide_.output - 1, 1));
    }
    if (scale_ > 0)
      return static_cast<Real>(std::min<double>(1 / scale_, std::numeric_limits<float>::max()));
    return static_cast<Real>(slide_.input) / static_cast<Real>(slide_.output);
  }

  int64_t element_before(double coordinate) const {
    return static_cast<int64_t>(
        std::floor(std::min(coordinate, static_cast<double>(slide_.input - 1))));
  }

  int64_t nearest_source(int64_t position) const {
    if (slide_.output == slide_.input) return position;
    if (slide_.output == 2 * slide_.input) return position / 2;
    return element_before(static_cast<float>(position) * step<float>());
  }

  int64_t exactly_nearest_source(int64_t position) const {
    return element_before((static_cast<float>(position) + 0.5F) * step<float>());
  }

  T coordinate(int64_t position) const {
    const auto at = static_cast<T>(position);
    return aligns_corners_ ? step<T>() * at : step<T>() * (at + T{0.5}) - T{0.5};
  }

  static T fraction(T coordinate, int64_t before) {
    return std::clamp<T>(coordinate - static_cast<T>(before), 0, 1);
  }

  void set_linear(int64_t position, Tap* taps) const {
    const bool is_same = slide_.output == slide_.input;
    const T at = std::max<T>(coordinate(position), 0);
    const int64_t before = is_same ? position : element_before(at);
    const T t = is_same ? 0 : fraction(at, before);
    taps[0] = tap(before, 1 - t);
    taps[1] = tap(is_same ? before : before + 1, t);
  }

  // Keys's cubic convolution, with the parameter that PyTorch and OpenCV use.
  void set_cubic(int64_t position, Tap* taps) const {
    constexpr T kA = -0.75;
    const auto near = [](T x) { return ((kA + 2) * x - (kA + 3)) * x * x + 1; };
    const auto far = [](T x) { return kA * (x - 1) * (x - 2) * (x - 2); };
    const T at = coordinate(position);
    const int64_t before = element_before(at);
    const T t = fraction(at, before);
    taps[0] = tap(before - 1, far(1 + t));
    taps[1] = tap(before, near(t));
    taps[2] = tap(before + 1, near(1 - t));
    taps[3] = tap(before + 2, far(2 - t));
  }

  Slide slide_;
  double scale_;
  bool aligns_corners_;
  int64_t count_;
  std::unique_ptr<Tap[]> taps_;
};

}  // namespace openaclnn::cpu::spatial
