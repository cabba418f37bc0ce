#include "cpu/normalization/planes.h"

#include <algorithm>

#include "cpu/dense/widened.h"
#include "cpu/matmul/matrix.h"

namespace openaclnn::cpu {
namespace {

// What one call of a kernel gets: a part of a long plane, or several short ones in a buffer.
template <class T>
struct Piece {
  int64_t size() const { return planes * length; }

  // An operator has two buffers, and writes by way of the first.
  const T* read(const Dense& x, int64_t buffer = 0) const {
    T* const to = buffers + buffer * Planes::kPiece;
    if (planes == 1) return read_widened(x.view(), first, length, to);
    cast_matrix(within(x), Matrix::of(to, length), planes, length);
    return to;
  }
  T* place_in(const Dense& y) const {
    return planes == 1 ? widened_place(y.view(), first, buffers) : buffers;
  }
  void write(const Dense& y) const {
    if (planes == 1) return write_narrowed(y.view(), first, length, place_in(y));
    cast_matrix(Matrix::of(buffers, length), within(y), planes, length);
  }
  Matrix within(const Dense& x) const {
    return {address_in(x.view(), first), x.view().dtype, pitch, 1};
  }

  int64_t first;
  int64_t length;
  int64_t planes;
  int64_t pitch;
  T* buffers;
};

// Calls `body(kernels, piece)`.
template <class Body>
void for_each_piece(const Planes& all, Body body) {
  // Below this, starting and ending a kernel takes longer than gathering its elements.
  constexpr int64_t kLongPlane = 256;
  if (all.length == 0) return;
  const int64_t at_once = all.length < kLongPlane ? Planes::kPiece / all.length : 1;
  with_computed_type(all.input_type, [&]<class T> {
    const NormKernels<T>& kernels = norm_kernels<T>();
    for (int64_t plane = 0; plane < all.count; plane += at_once) {
      for (int64_t done = 0; done < all.length; done += Planes::kPiece) {
        body(kernels, Piece<T>{all.first + plane * all.pitch + done,
                               std::min(Planes::kPiece, all.length - done),
                               std::min(at_once, all.count - plane), all.pitch,
                               reinterpret_cast<T*>(all.scratch)});
      }
    }
  });
}

}  // namespace

Moments Planes::moments(const Dense& x) const {
  Moments all;
  for_each_piece(*this, [&](const auto& kernels, const auto& piece) {
    all.merge(kernels.moments(piece.read(x), piece.size()));
  });
  return all;
}

void Planes::normalize(const Dense& x, const Dense& y, Normalization normalization) const {
  for_each_piece(*this, [&](const auto& kernels, const auto& piece) {
    kernels.normalize(piece.read(x), nullptr, nullptr, piece.place_in(y), piece.size(),
                      normalization);
    piece.write(y);
  });
}

GradientSums Planes::gradient_sums(const Dense& dy, const Dense& x, double mean) const {
  GradientSums all;
  for_each_piece(*this, [&](const auto& kernels, const auto& piece) {
    const GradientSums sums =
        kernels.gradient_sums(piece.read(dy), piece.read(x, 1), nullptr, piece.size(), mean);
    all.plain += sums.plain;
    all.centred += sums.centred;
  });
  return all;
}

void Planes::input_gradient(const Dense& dy, const Dense& x, const Dense& dx,
                            InputGradient terms) const {
  for_each_piece(*this, [&](const auto& kernels, const auto& piece) {
    kernels.input_gradient(piece.read(dy), piece.read(x, 1), nullptr, piece.place_in(dx),
                           piece.size(), terms);
    piece.write(dx);
  });
}

}  // namespace openaclnn::cpu
