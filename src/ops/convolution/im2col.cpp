#include "cpu/convolution/unfold.h"
#include "cpu/dense/dense.h"
#include "cpu/spatial/rows.h"
#include "ops/generated/convolution.h"
#include "ops/rules.h"
#include "ops/spatial/window_rules.h"

namespace openaclnn {
namespace {

using spatial::Slide;
using spatial::Window;

// Completes a window that has its `input`.
template <class Call>
Status read_unfolding(const Call& call, Window& window) {
  TRY(read_per_axis({"kernel", call.kernel}, 1, &Slide::kernel, window));
  TRY(read_per_axis({"dilation", call.dilation}, 1, &Slide::dilation, window));
  TRY(read_per_axis({"padding", call.padding}, 0, &Slide::padding, window));
  TRY(read_per_axis({"stride", call.stride}, 1, &Slide::stride, window));
  return count_window_positions(false, window);
}

Status find_window(const Im2col& call, Window& window) {
  TRY(require_rank_between(call.self, 3, 4));
  TRY(read_spatial_extents(call.self, &Slide::input, window));
  return read_unfolding(call, window);
}

Status find_window(const Im2colBackward& call, Window& window) {
  TRY(read_per_axis({"inputSize", call.input_size}, 1, &Slide::input, window));
  return read_unfolding(call, window);
}

}  // namespace

Status Im2col::check() const {
  TRY(require_supported_dtype(plan, self));
  Window window{2};
  TRY(find_window(*this, window));
  Extents shape = Extents(*self).slice(0, self->rank - 2U);
  int64_t& rows = shape[shape.size() - 1];
  rows = saturating_product(std::array{rows, window.taps()});
  shape.push_back(window.outputs());
  return require_result(self->dtype, shape, out);
}

Status Im2col::run() const {
  if (out->empty()) return kOk;
  Window window{2};
  TRY(find_window(*this, window));
  const cpu::DenseInput planes(self);
  const cpu::DenseOutput matrix(plan, out, self->dtype);
  const int64_t columns = window.outputs();
  const int64_t row_bytes = columns * self->size;
  // So that the rows are still in the cache after their padding has been cleared.
  const int64_t at_once = std::max<int64_t>((128 << 10) / row_bytes, 1);
  const cpu::Parallel rows(out->count / columns, 2 * row_bytes);
  rows.run([&](int64_t first, int64_t end, std::byte*) {
    for (int64_t row = first; row < end; row += at_once) {
      spatial::unfold(window, {{row, std::min(row + at_once, end)}, {0, columns}}, self->size,
                      planes.elements(), matrix.elements() + row * row_bytes);
    }
  });
  matrix.finish();
  return kOk;
}

Status Im2colBackward::check() const {
  TRY(require_supported_dtype(plan, grad_output));
  TRY(require_rank_between(grad_output, 2, 3));
  Window window{2};
  TRY(find_window(*this, window));
  Extents shape(*grad_output);
  const size_t rows = shape.size() - 2;
  if (shape[rows] % window.taps() != 0 || shape[rows + 1] != window.outputs()) {
    return invalid("gradOutput has shape {}, but needs a multiple of {} rows, and {} columns",
                   shape, window.taps(), window.outputs());
  }
  shape[rows] /= window.taps();
  shape.push_back(0);
  return require_result(grad_output->dtype, with_spatial_extents(shape, &Slide::input, window),
                        out);
}

Status Im2colBackward::run() const {
  if (out->empty()) return kOk;
  Window window{2};
  TRY(find_window(*this, window));
  const cpu::DenseInput matrix(grad_output);
  const cpu::DenseOutput planes(plan, out, grad_output->dtype);
  const spatial::Block block{{0, window.taps()}, {0, window.outputs()}};
  const int64_t terms = window.taps() * window.outputs();
  cpu::with_computed_type(grad_output->dtype, [&]<class T>() {
    const auto add = [&](int64_t plane, T* sums, T* widened) {
      spatial::fold(window, block, cpu::read_widened(matrix.view(), plane * terms, terms, widened),
                    sums);
    };
    spatial::accumulate_planes<T>(planes.view(), window.inputs(), spatial::cost_of(terms),
                                  grad_output->size == sizeof(T) ? 0 : terms, add);
  });
  planes.finish();
  return kOk;
}

}  // namespace openaclnn
