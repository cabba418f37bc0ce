#include "cpu/attention/rows.h"
#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "cpu/matmul/matrix.h"
#include "ops/generated/attention.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

// A row as floats: where it is if it can be, and otherwise in `buffer`.
const float* floats_of_row(const View& view, int64_t row, float* buffer) {
  int64_t position = 0;
  for (size_t i = view.rank - 1U; i-- > 0 && row > 0;) {
    position += row % view.axes()[i].extent * view.axes()[i].stride;
    row /= view.axes()[i].extent;
  }
  const auto [width, stride] = view.axes().back();
  const cpu::Matrix from = cpu::Matrix{view.first(), view.dtype, 0, stride}.skip(position);
  if (view.dtype == ACL_FLOAT && stride == 1) return from.elements<float>();
  cpu::cast_matrix(from, cpu::Matrix::of(buffer, 0), 1, width);
  return buffer;
}

}  // namespace

Status RotaryPositionEmbedding::check() const {
  TRY(require_supported_dtypes(plan, {x, cos, sin}));
  TRY(require_rank_between(x, 1, kMaxRank));
  if (x->axes().back().extent % 2 != 0)
    return invalid("x has shape {}, but its last extent must be even", Shape{x->axes()});
  TRY(require_broadcastable_to(cos, Extents(*x)));
  TRY(require_broadcastable_to(sin, Extents(*x)));
  TRY(require_between({"mode"}, mode, 0, 3));
  if (mode >= 2) return unimplemented("mode is {}", mode);
  return require_result(x->dtype, Extents(*x), out);
}

Status RotaryPositionEmbedding::run() const {
  if (out->empty()) return kOk;
  const int64_t width = x->axes().back().extent;
  const Subview cosines = Subview(*cos).expand(Extents(*x)),
                sines = Subview(*sin).expand(Extents(*x));
  const cpu::DenseOutput result(plan, out);
  const cpu::Parallel rows(x->count / width, 16 * width + 256, 4 * width * int64_t{sizeof(float)});
  const cpu::AttentionKernels& kernels = cpu::attention_kernels();
  const auto rotate = mode == 0 ? kernels.rotate_halves : kernels.rotate_neighbours;
  rows.run([&](int64_t first, int64_t end, std::byte* scratch) {
    auto* buffers = reinterpret_cast<float*>(scratch);
    for (int64_t row = first; row < end; ++row) {
      float* rotated = cpu::widened_place(result.view(), row * width, buffers + 3 * width);
      rotate(floats_of_row(*x, row, buffers), floats_of_row(cosines, row, buffers + width),
             floats_of_row(sines, row, buffers + 2 * width), rotated, width / 2);
      cpu::write_narrowed(result.view(), row * width, width, rotated);
    }
  });
  result.finish();
  return kOk;
}

}  // namespace openaclnn
