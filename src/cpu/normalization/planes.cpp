#include "cpu/normalization/planes.h"

#include <algorithm>

#include "cpu/dense/widened.h"

namespace openaclnn::cpu {
namespace {

// Calls `body(kernels, first, count, buffer)`. The buffer has room for two pieces.
template <class Body>
void for_each_piece(const Planes& planes, Body body) {
  with_computed_type(planes.input_type, [&]<class T> {
    const NormKernels<T>& kernels = norm_kernels<T>();
    for (int64_t plane = 0; plane < planes.count; ++plane) {
      for (int64_t done = 0; done < planes.length; done += Planes::kPiece) {
        body(kernels, planes.first + plane * planes.pitch + done,
             std::min(Planes::kPiece, planes.length - done), reinterpret_cast<T*>(planes.scratch));
      }
    }
  });
}

}  // namespace

Moments Planes::moments(const Dense& x) const {
  Moments all;
  for_each_piece(*this, [&](const auto& kernels, int64_t at, int64_t n, auto* buffer) {
    all.merge(kernels.moments(read_widened(x.view(), at, n, buffer), n));
  });
  return all;
}

void Planes::normalize(const Dense& x, const Dense& y, Normalization normalization) const {
  for_each_piece(*this, [&](const auto& kernels, int64_t at, int64_t n, auto* buffer) {
    auto* const results = widened_place(y.view(), at, buffer);
    kernels.normalize(read_widened(x.view(), at, n, buffer), nullptr, nullptr, results, n,
                      normalization);
    write_narrowed(y.view(), at, n, results);
  });
}

GradientSums Planes::gradient_sums(const Dense& dy, const Dense& x, double mean) const {
  GradientSums all;
  for_each_piece(*this, [&](const auto& kernels, int64_t at, int64_t n, auto* buffer) {
    const GradientSums piece =
        kernels.gradient_sums(read_widened(dy.view(), at, n, buffer),
                              read_widened(x.view(), at, n, buffer + kPiece), nullptr, n, mean);
    all.plain += piece.plain;
    all.centred += piece.centred;
  });
  return all;
}

void Planes::input_gradient(const Dense& dy, const Dense& x, const Dense& dx,
                            InputGradient terms) const {
  for_each_piece(*this, [&](const auto& kernels, int64_t at, int64_t n, auto* buffer) {
    auto* const results = widened_place(dx.view(), at, buffer);
    kernels.input_gradient(read_widened(dy.view(), at, n, buffer),
                           read_widened(x.view(), at, n, buffer + kPiece), nullptr, results, n,
                           terms);
    write_narrowed(dx.view(), at, n, results);
  });
}

}  // namespace openaclnn::cpu
