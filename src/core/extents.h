// A shape by itself, such as that of a result.
#pragma once

#include <array>
#include <initializer_list>
#include <span>

#include "core/view.h"

namespace openaclnn {

// Positions are below INT64_MAX, so a larger product may stop there.
inline int64_t saturating_product(std::span<const int64_t> factors) {
  int64_t product = 1;
  for (const int64_t factor : factors) {
    const int64_t before = product;
    if (__builtin_mul_overflow(before, factor, &product)) [[unlikely]] {
      product = (before < 0) == (factor < 0) ? INT64_MAX : -INT64_MAX;
    }
  }
  return product;
}

// It never allocates. It has room for two views' axes, so the caller checks an array's length
// first.
class Extents {
 public:
  Extents() = default;
  Extents(std::initializer_list<int64_t> extents) { append({extents.begin(), extents.end()}); }
  explicit Extents(std::span<const int64_t> extents) { append(extents); }
  explicit Extents(std::span<const Axis> axes) {
    for (const Axis& axis : axes) push_back(axis.extent);
  }
  explicit Extents(const View& view) : Extents(view.axes()) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const int64_t* data() const { return extents_.data(); }
  const int64_t* begin() const { return data(); }
  const int64_t* end() const { return data() + size_; }
  int64_t operator[](size_t axis) const { return extents_[axis]; }
  int64_t& operator[](size_t axis) { return extents_[axis]; }
  bool operator==(const Extents& other) const;

  void push_back(int64_t extent) { extents_[size_++] = extent; }
  void append(std::span<const int64_t> extents);
  void insert(size_t axis, int64_t extent);
  void erase(size_t axis);

  Extents slice(size_t first, size_t end) const;
  // The number of elements. It stops at INT64_MAX, which a part of an empty shape can reach.
  int64_t count() const;
  int64_t count(size_t first, size_t end) const { return slice(first, end).count(); }

 private:
  std::array<int64_t, 2 * kMaxRank> extents_;
  size_t size_ = 0;
};

}  // namespace openaclnn
