// Softmax, LogSoftmax and their gradients.
#include "cpu/normalization/softmax.h"

#include <algorithm>
#include <optional>

#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "cpu/pieces.h"
#include "ops/generated/normalization.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

Status check_softmax(const Plan& plan, const Operand& values, int64_t dim, const Operand& out) {
  TRY(require_supported_dtype(plan, values));
  TRY(require_axis({"dim"}, dim, *values));
  return require_result(values->dtype, Extents(*values), out);
}

template <class Backward>
Status check_softmax_backward(const Backward& call) {
  TRY(require_supported_dtype(call.plan, call.grad_output));
  TRY(require_shape(call.grad_output, Extents(*call.output)));
  return check_softmax(call.plan, call.output, call.dim, call.out);
}

// The operands as [outer, length, inner], where the lines run along the middle axis.
struct SoftmaxLines {
  static constexpr int64_t kCostPerElement = 24;

  template <class T>
  void apply_to_rows(cpu::SoftmaxKernel<T> kernel) const;
  template <class T>
  void apply_to_columns(cpu::SoftmaxKernel<T> kernel) const;

  const View& values;
  const View* gradient;
  const View& out;
  int64_t outer;
  int64_t length;
  int64_t inner;
};

template <class T>
void SoftmaxLines::apply_to_rows(cpu::SoftmaxKernel<T> kernel) const {
  // Short rows are widened several at a time.
  const int64_t batch = std::clamp<int64_t>(cpu::kWidenedAtOnce / length, 1, outer);
  const int64_t room = batch * length;
  const cpu::Parallel rows(outer, length * kCostPerElement, 2 * room * int64_t{sizeof(T)});
  rows.run([&](int64_t first, int64_t end, std::byte* scratch) {
    T* const buffer = reinterpret_cast<T*>(scratch);
    for (int64_t row = first; row < end; row += batch) {
      const int64_t lines = std::min(batch, end - row);
      const int64_t at = row * length;
      const int64_t count = lines * length;
      const T* x = cpu::read_widened(values, at, count, buffer);
      const T* dy = gradient ? cpu::read_widened(*gradient, at, count, buffer + room) : x;
      T* const results = cpu::widened_place(out, at, buffer);
      kernel.rows({x, dy, results, lines, length});
      cpu::write_narrowed(out, at, count, results);
    }
  });
}

// Each tile is packed, so that its several passes stay in the cache whatever the pitch.
template <class T>
void SoftmaxLines::apply_to_columns(cpu::SoftmaxKernel<T> kernel) const {
  constexpr int64_t kStep = cpu::kSoftmaxColumnStep;
  const auto padded = [](int64_t columns) { return cpu::round_up(columns, kStep); };
  const int64_t width = padded(std::min(std::clamp<int64_t>(4096 / length, 64, 256), inner));
  const int64_t across = cpu::divide_up(inner, width);
  const int64_t room = length * width;
  const cpu::Parallel tiles(outer * across, room * kCostPerElement, 2 * room * int64_t{sizeof(T)});
  tiles.run([&](int64_t first, int64_t end, std::byte* scratch) {
    T* const packed = reinterpret_cast<T*>(scratch);
    for (int64_t tile = first; tile < end; ++tile) {
      const int64_t column = tile % across * width;
      const int64_t start = tile / across * length * inner + column;
      const int64_t columns = std::min(width, inner - column);
      const int64_t pitch = padded(columns);
      const auto pack = [&](const View& from, T* to) {
        for (int64_t i = 0; i < length; ++i, to += pitch) {
          cpu::cast_elements(cpu::address_in(from, start + i * inner), from.dtype, to,
                             cpu::kTypeOf<T>, columns);
          std::fill(to + columns, to + pitch, T{0});
        }
      };
      pack(values, packed);
      if (gradient != nullptr) pack(*gradient, packed + room);
      kernel.columns({packed, packed + room, packed, pitch, length});
      for (int64_t i = 0; i < length; ++i)
        cpu::write_narrowed(out, start + i * inner, columns, packed + i * pitch);
    }
  });
}

// `choose` picks the kernel from the table.
template <class Choose>
Status run_softmax(const Plan& plan, const Operand& values, const View* gradient, int64_t dim,
                   const Operand& out, Choose choose) {
  if (values->empty()) return kOk;
  const size_t axis = checked_axis(dim, *values);
  const Extents shape(at_least_vector(*values));
  const int64_t length = shape[axis];
  // A few columns would leave most lanes idle, so they are transposed into rows.
  const int64_t columns = shape.count(axis + 1, shape.size());
  const bool as_rows = columns < cpu::kSoftmaxColumnStep / 2;
  const int64_t inner = as_rows ? 1 : columns;
  const auto arranged = [&](const View& view) {
    return Subview(view).reshape(shape).movedim(axis, as_rows ? shape.size() - 1 : axis);
  };

  const cpu::DenseInput x(arranged(*values), values->dtype);
  std::optional<cpu::DenseInput> dy;
  if (gradient != nullptr) dy.emplace(arranged(*gradient), gradient->dtype);
  const cpu::DenseOutput y(plan, out, arranged(*out), out->dtype);
  const SoftmaxLines lines{x.view(), dy ? &dy->view() : nullptr,
                           y.view(), values->count / length / inner,
                           length,   inner};
  cpu::with_computed_type(values->dtype, [&]<class T> {
    const cpu::SoftmaxKernel<T> kernel = choose(cpu::softmax_kernels<T>());
    as_rows ? lines.apply_to_rows(kernel) : lines.apply_to_columns(kernel);
  });
  y.finish();
  return kOk;
}

}  // namespace

Status Softmax::check() const { return check_softmax(plan, self, dim, out); }

Status Softmax::run() const {
  return run_softmax(plan, self, nullptr, dim, out, [](const auto& all) { return all.softmax; });
}

Status LogSoftmax::check() const { return check_softmax(plan, self, dim, out); }

Status LogSoftmax::run() const {
  return run_softmax(plan, self, nullptr, dim, out,
                     [](const auto& all) { return all.log_softmax; });
}

Status SoftmaxBackward::check() const { return check_softmax_backward(*this); }

Status SoftmaxBackward::run() const {
  return run_softmax(plan, output, &*grad_output, dim, out,
                     [](const auto& all) { return all.softmax_backward; });
}

Status LogSoftmaxBackward::check() const { return check_softmax_backward(*this); }

Status LogSoftmaxBackward::run() const {
  return run_softmax(plan, output, &*grad_output, dim, out,
                     [](const auto& all) { return all.log_softmax_backward; });
}

}  // namespace openaclnn
