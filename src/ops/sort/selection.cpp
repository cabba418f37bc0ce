#include "ops/sort/selection.h"

#include <optional>

#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/kernels/element.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

Subview as_rows(const View& view, const Extents& shape, size_t axis) {
  return Subview(view).reshape(shape).movedim(axis, shape.size() - 1);
}

}  // namespace

void take_elements(const std::byte* from, int64_t size, std::span<const int64_t> positions,
                   std::byte* to) {
  cpu::with_size(size, [=]<class Bits>(Bits) {
    for (int64_t i = 0; const int64_t position : positions)
      cpu::store(cpu::load<Bits>(from, position), to, i++);
  });
}

Status SortSelection::check() const {
  TRY(require_supported_dtype(plan, plan[0]));
  TRY(require_axis({"dim"}, dim, self));
  const size_t axis = checked_axis(dim, self);
  Extents shape(at_least_vector(self));
  const int64_t length = shape[axis];
  if (selector.rule == cpu::Selector::first_k || selector.rule == cpu::Selector::kth) {
    const int64_t lowest = selector.rule == cpu::Selector::kth ? 1 : 0;
    if (selector.k < lowest || selector.k > length) {
      return bad_index("k is {}, but for an axis of {} elements it must be in [{}, {}]", selector.k,
                       length, lowest, length);
    }
  }
  shape[axis] = selector.count(length);
  if (shape[axis] > length) {
    return bad_index("self has shape {}, but axis {} needs at least one element",
                     Shape{self.axes()}, axis);
  }
  if (!keepdim || (self.rank == 0 && shape[axis] == 1)) shape.erase(axis);
  TRY(require_result(self.dtype, shape, values));
  return require_result(ACL_INT64, shape, indices);
}

Status SortSelection::run() const {
  const size_t axis = checked_axis(dim, self);
  Extents shape(at_least_vector(self));
  const int64_t length = shape[axis];
  const int64_t count = selector.count(length);
  if (self.empty() || count == 0) return kOk;

  const cpu::DenseInput rows(as_rows(self, shape, axis), self.dtype);
  shape[axis] = count;
  std::optional<cpu::DenseOutput> chosen_values;
  std::optional<cpu::DenseOutput> chosen_indices;
  std::optional<cpu::Temporary> unwanted_indices;
  std::byte* const elements =
      values ? chosen_values.emplace(plan, values, as_rows(*values, shape, axis), self.dtype)
                   .elements()
             : nullptr;
  int64_t* const positions =
      indices ? chosen_indices.emplace(plan, indices, as_rows(*indices, shape, axis), ACL_INT64)
                    .elements<int64_t>()
              : unwanted_indices.emplace(ACL_INT64, shape).elements<int64_t>();

  const cpu::SortKeys keys(self.dtype, selector.order);
  const cpu::Parallel parallel(self.count / length, selector.cost(length),
                               selector.scratch_bytes(length));
  parallel.run([&](int64_t first, int64_t end, std::byte* scratch) {
    for (int64_t i = first; i < end; ++i) {
      const std::byte* const row = rows.elements() + i * length * self.size;
      const std::span chosen(positions + i * count, static_cast<size_t>(count));
      selector.choose(keys, row, length, chosen.data(), scratch);
      if (elements != nullptr)
        take_elements(row, self.size, chosen, elements + i * count * self.size);
    }
  });
  if (chosen_values) chosen_values->finish();
  if (chosen_indices) chosen_indices->finish();
  return kOk;
}

}  // namespace openaclnn
