// A matrix of any type and strides, for use inside a task. Nothing here allocates or throws.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/view.h"
#include "cpu/dense/computed_type.h"

namespace openaclnn::cpu {

// Its user knows its extents. Strides count elements, and may be negative or 0.
struct Matrix {
  std::byte* data;
  DType dtype;
  int64_t row_stride;
  int64_t column_stride;

  template <class T>
  static Matrix of(const T* elements, int64_t row_stride, int64_t column_stride = 1) {
    return {reinterpret_cast<std::byte*>(const_cast<T*>(elements)), kTypeOf<T>, row_stride,
            column_stride};
  }
  // The last two axes of a view.
  static Matrix of(const View& view) {
    const std::span axes = view.axes().last(2);
    return {view.first(), view.dtype, axes[0].stride, axes[1].stride};
  }

  Matrix skip(int64_t elements) const {
    return {data + elements * size_of(dtype), dtype, row_stride, column_stride};
  }
  // The part that starts at this element.
  Matrix from(int64_t row, int64_t column) const {
    return skip(row * row_stride + column * column_stride);
  }
  Matrix transposed() const { return {data, dtype, column_stride, row_stride}; }

  template <class T>
  T* elements() const {
    return reinterpret_cast<T*>(data);
  }
};

// Casts between matrices that do not overlap. It is quick if the rows of both have no gaps.
void cast_matrix(const Matrix& from, const Matrix& to, int64_t rows, int64_t columns);

}  // namespace openaclnn::cpu
