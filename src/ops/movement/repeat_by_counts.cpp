// RepeatInterleave with a tensor of counts, which is a gather.
#include <algorithm>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "ops/generated/movement.h"
#include "ops/indexing/transfer.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

// For `length` things that are repeated into `total`.
Status require_counts(const Operand& repeats, int64_t length, int64_t total) {
  TRY(require_index_dtype(repeats));
  TRY(require_rank_between(repeats, 0, 1));
  if (repeats->count != length && repeats->count != 1)
    return invalid("repeats has {} elements, but needs 1 or {}", repeats->count, length);
  TRY(require_at_least({"outputSize"}, total, 0));
  if (length > 0 || total == 0) return kOk;
  return invalid("the result has length {}, but there is nothing to repeat", total);
}

// Each position below `length`, as often as `repeats` says.
Status repeat_positions(const View& repeats, int64_t length, int64_t total, Positions& repeated) {
  const cpu::DenseInput dense(repeats, ACL_INT64);
  const int64_t* const counts = dense.elements<int64_t>();
  cpu::Temporary made(ACL_INT64, {total});
  int64_t done = 0;
  for (int64_t i = 0; i < length; ++i) {
    const Label label{"repeats", repeats.count == 1 ? 0 : i};
    const int64_t count = counts[label.position];
    TRY(require_at_least(label, count, 0));
    if (count > total - done)
      return invalid("{} is {}, but only {} of {} places are left", label, count, total - done,
                     total);
    std::fill_n(made.elements<int64_t>() + done, count, i);
    done += count;
  }
  if (done < total) return invalid("repeats adds up to {}, but needs {}", done, total);
  repeated = Positions(std::move(made));
  return kOk;
}

}  // namespace

Status RepeatInterleave::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_counts(repeats, self->count, output_size));
  return require_moved_result(self->dtype, {output_size}, out);
}

Status RepeatInterleave::run() const {
  Positions positions;
  TRY(repeat_positions(*repeats, self->count, output_size, positions));
  if (!out->empty()) gather(plan, Selection::flat(*self, positions), out);
  return kOk;
}

Status RepeatInterleaveWithDim::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_axis({"dim"}, dim, *self));
  const size_t axis = checked_axis(dim, *self);
  const Subview input = at_least_vector(*self);
  TRY(require_counts(repeats, input.axes()[axis].extent, output_size));
  return require_moved_result(self->dtype, shape_along(input, axis, {output_size}), out);
}

Status RepeatInterleaveWithDim::run() const {
  if (self->empty()) return kOk;
  const Subview input = at_least_vector(*self);
  const size_t axis = checked_axis(dim, input);
  Positions positions;
  TRY(repeat_positions(*repeats, input.axes()[axis].extent, output_size, positions));
  if (!out->empty()) gather(plan, Selection::along(input, axis, positions), out);
  return kOk;
}

Status RepeatInterleaveTensor::check() const {
  TRY(require_counts(repeats, repeats->count, output_size));
  return require_result(repeats->dtype, {output_size}, out);
}

Status RepeatInterleaveTensor::run() const {
  Positions positions;
  TRY(repeat_positions(*repeats, repeats->count, output_size, positions));
  cpu::assign(positions.view(), *out);
  return kOk;
}

Status RepeatInterleaveGrad::check() const {
  TRY(require_supported_dtype(plan, y_grad));
  TRY(require_rank_between(y_grad, 1, kMaxRank));
  TRY(require_axis({"axis"}, axis, *y_grad));
  const size_t along = checked_axis(axis, *y_grad);
  TRY(require_counts(repeats, repeats->count, y_grad->axes()[along].extent));
  return require_result(y_grad->dtype, shape_along(*y_grad, along, {repeats->count}), out);
}

Status RepeatInterleaveGrad::run() const {
  if (out->empty()) return kOk;
  const size_t along = checked_axis(axis, *y_grad);
  Positions positions;
  TRY(repeat_positions(*repeats, repeats->count, y_grad->axes()[along].extent, positions));
  const auto select = [&](const View& input) { return Selection::along(input, along, positions); };
  scatter_gradient(shape_along(*y_grad, along, {repeats->count}), y_grad->dtype, select, *y_grad,
                   *out);
  return kOk;
}

}  // namespace openaclnn
