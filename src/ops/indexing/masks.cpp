// The operators that select where a mask is true.
#include <algorithm>
#include <numeric>

#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/pieces.h"
#include "ops/generated/indexing.h"
#include "ops/indexing/transfer.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"
#include "ops/set_shape.h"

namespace openaclnn {
namespace {

// The row-major positions of the elements that are not zero. Each block counts its own, and then
// knows where to write them.
Positions nonzero_positions(const View& mask) {
  constexpr int64_t kBlock = 1 << 14;
  const cpu::DenseInput dense(mask, ACL_BOOL);
  const uint8_t* const flags = dense.elements<uint8_t>();
  const int64_t blocks = cpu::divide_up(mask.count, kBlock);
  const auto end_of = [&](int64_t block) { return std::min((block + 1) * kBlock, mask.count); };
  const cpu::Parallel parallel(blocks, 8 * kBlock);

  const cpu::Temporary counts(ACL_INT64, {blocks + 1});
  auto* const starts = counts.elements<int64_t>();
  starts[0] = 0;
  parallel.run([&](int64_t first, int64_t end, std::byte*) {
    for (int64_t block = first; block < end; ++block) {
      starts[block + 1] = std::count_if(flags + block * kBlock, flags + end_of(block),
                                        [](uint8_t flag) { return flag != 0; });
    }
  });
  std::partial_sum(starts, starts + blocks + 1, starts);

  cpu::Temporary found(ACL_INT64, {starts[blocks]});
  auto* const positions = found.elements<int64_t>();
  parallel.run([&](int64_t first, int64_t end, std::byte*) {
    // Without a branch on the flag, which could not be predicted.
    for (int64_t i = first * kBlock, next = starts[first], last = starts[end]; next < last; ++i) {
      positions[next] = i;
      next += flags[i] != 0 ? 1 : 0;
    }
  });
  return Positions(std::move(found));
}

Status require_mask(const Operand& mask) { return require_dtype(mask, {ACL_BOOL, ACL_UINT8}); }

// `largest` is the shape of the result if everything is selected.
Status require_packed_output(DType dtype, const Extents& largest, const Operand& out) {
  TRY(describe_omitted(dtype, largest, out));
  TRY(require_moved_result(dtype, Extents(*out), out));
  return require_packed(out);
}

Status write_selected(const View& result, const Operand& out) {
  TRY(set_shape(out, Extents(result)));
  write_packed(result, out);
  return kOk;
}

// A row for each element that is not zero.
cpu::Temporary nonzero_coordinates(const View& tensor) {
  const Positions found = nonzero_positions(tensor);
  const auto* const positions = reinterpret_cast<const int64_t*>(found.view().first());
  const int64_t rank = tensor.rank;
  cpu::Temporary coordinates(ACL_INT64, {found.view().count, rank});
  cpu::Parallel(found.view().count, 32 * rank).run([&](int64_t first, int64_t end, std::byte*) {
    for (int64_t i = first; i < end && rank > 0; ++i) {
      int64_t* const row = coordinates.elements<int64_t>() + i * rank;
      int64_t rest = positions[i];
      for (size_t axis = tensor.rank - 1U; axis > 0; --axis) {
        const int64_t extent = tensor.axes()[axis].extent;
        row[axis] = std::exchange(rest, rest / extent) % extent;
      }
      row[0] = rest;
    }
  });
  return coordinates;
}

}  // namespace

Status MaskedSelect::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_mask(mask));
  Extents shape;
  TRY(find_broadcast_shape(self, mask, shape));
  return require_packed_output(self->dtype, {shape.count()}, out);
}

Status MaskedSelect::run() const {
  Extents shape;
  TRY(find_broadcast_shape(self, mask, shape));
  const Positions found = nonzero_positions(Subview(*mask).expand(shape));
  const cpu::Temporary result(self->dtype, {found.view().count});
  if (!result.empty()) gather(Selection::flat(Subview(*self).expand(shape), found), result);
  return write_selected(result, out);
}

Status Nonzero::check() const {
  TRY(require_supported_dtype(plan, self));
  return require_packed_output(ACL_INT64, {self->count, self->rank}, out);
}

Status Nonzero::run() const { return write_selected(nonzero_coordinates(*self), out); }

Status NonzeroV2::check() const {
  TRY(require_supported_dtype(plan, self));
  return require_packed_output(ACL_INT64, {self->rank, self->count}, out);
}

Status NonzeroV2::run() const {
  const cpu::Temporary coordinates = nonzero_coordinates(*self);
  return write_selected(coordinates.transpose(0, 1), out);
}

Status InplaceMaskedScatter::check() const {
  TRY(require_supported_dtype(plan, self_ref));
  TRY(require_mask(mask));
  TRY(require_dtype_of(self_ref, source));
  return require_broadcastable_to(mask, Extents(*self_ref));
}

Status InplaceMaskedScatter::run() const {
  const Positions found = nonzero_positions(Subview(*mask).expand(Extents(*self_ref)));
  const int64_t count = found.view().count;
  if (source->count < count)
    return invalid("source has {} elements, but mask selects {}", source->count, count);
  const cpu::DenseInput values(source);
  const auto select = [&](const View& target) { return Selection::flat(target, found); };
  scatter(*self_ref, select, Subview(values.elements(), source->dtype, {count}), Combine::assign,
          *self_ref);
  return kOk;
}

}  // namespace openaclnn
