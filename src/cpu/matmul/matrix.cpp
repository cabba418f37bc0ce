#include "cpu/matmul/matrix.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "cpu/dense/assign.h"
#include "cpu/engine/transform.h"
#include "cpu/kernels/element.h"
#include "cpu/matmul/unpacked.h"

namespace openaclnn::cpu {
namespace {

template <int64_t kSize>
void move_row_of(const Matrix& from, const Matrix& to, int64_t count) {
  const std::byte* source = from.data;
  std::byte* target = to.data;
  const int64_t source_stride = from.column_stride, target_stride = to.column_stride;
  for (int64_t i = 0; i < count; ++i)
    std::memcpy(target + i * target_stride * kSize, source + i * source_stride * kSize, kSize);
}

void move_row(const Matrix& from, const Matrix& to, int64_t count) {
  with_size(size_of(from.dtype), [&]<class T>(T) { move_row_of<sizeof(T)>(from, to, count); });
}

// A cast works on adjacent elements.
void cast_row_with_gaps(const Matrix& from, const Matrix& to, int64_t count) {
  constexpr int64_t kPiece = 128;
  alignas(16) std::array<std::byte, kPiece * 16> before, after;
  for (int64_t first = 0; first < count; first += kPiece) {
    const int64_t length = std::min(kPiece, count - first);
    move_row(from.from(0, first), {before.data(), from.dtype, 0, 1}, length);
    cast_elements(before.data(), from.dtype, after.data(), to.dtype, length);
    move_row({after.data(), to.dtype, 0, 1}, to.from(0, first), length);
  }
}

}  // namespace

void cast_matrix(const Matrix& from, const Matrix& to, int64_t rows, int64_t columns) {
  if (rows == 0 || columns == 0) return;
  if (columns == 1 && rows > 1) return cast_matrix(from.transposed(), to.transposed(), 1, rows);
  const bool has_gaps = from.column_stride != 1 || to.column_stride != 1;
  if (!has_gaps && from.row_stride == columns && to.row_stride == columns)
    columns *= std::exchange(rows, 1);
  if (!has_gaps && to.dtype == ACL_FLOAT) {
    if (const auto* kernels = unpacked_kernels<float>(from.dtype))
      return kernels->widen(from, to, rows, columns);
  }
  const Transform cast = Transform::cast(current_kernels(), from.dtype, from.dtype, to.dtype);
  for (int64_t row = 0; row < rows; ++row) {
    const Matrix source = from.from(row, 0), target = to.from(row, 0);
    if (has_gaps) {
      cast.is_copy() ? move_row(source, target, columns)
                     : cast_row_with_gaps(source, target, columns);
    } else if (cast.is_copy()) {
      std::memcpy(target.data, source.data, static_cast<size_t>(columns * cast.src_size()));
    } else {
      cast.apply(target.data, source.data, columns, false);
    }
  }
}

}  // namespace openaclnn::cpu
