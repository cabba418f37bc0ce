// Where values belong in sorted sequences.
#include <bit>

#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/sort/key_array.h"
#include "ops/creation/element.h"
#include "ops/generated/sort.h"
#include "ops/rules.h"
#include "ops/sort/compared.h"

namespace openaclnn {
namespace {

struct Search {
  template <class Op>
  Search(const Op& op, const View& sought, DType compared)
      : plan(op.plan),
        sequences(op.sorted_sequence),
        sorter(op.sorter),
        out(op.out),
        values(sought),
        dtype(compared),
        out_int32(op.out_int32),
        right(op.right) {}

  int64_t length() const { return sequences->axes().back().extent; }

  Status check() const {
    TRY(require_rank_between(sequences, 1, kMaxRank));
    const size_t leading = sequences->rank - 1U;
    if (leading > 0 &&
        (values.rank != sequences->rank ||
         !same_shape(values.axes().first(leading), sequences->axes().first(leading)))) {
      return invalid("self has shape {}, but needs that of sortedSequence, {}, up to the last axis",
                     Shape{values.axes()}, Shape{sequences->axes()});
    }
    TRY(require_index_dtype(sorter));
    TRY(require_shape(sorter, Extents(*sequences)));
    if (out_int32 && length() > INT32_MAX)
      return invalid("outInt32 is true, but INT32 cannot hold a position up to {}", length());
    return require_result(out_int32 ? ACL_INT32 : ACL_INT64, Extents(values), out);
  }

  Status check_sorter(const int64_t* order) const {
    for (int64_t i = 0; sorter && i < sorter->count; ++i) {
      if (order[i] < 0 || order[i] >= length())
        return bad_index("{} is {}, but must be in [0, {}]", Label{"sorter", i}, order[i],
                         length() - 1);
    }
    return kOk;
  }

  // NaN on either side sends the search to the right, as in PyTorch.
  int64_t bisect(const cpu::KeyArray& keys, int64_t start, const int64_t* order,
                 int64_t key) const {
    int64_t low = 0;
    for (int64_t high = length(); low < high;) {
      const int64_t middle = low + (high - low) / 2;
      const int64_t bound = keys[start + (order != nullptr ? order[start + middle] : middle)];
      const bool is_after = bound < key || (right && bound == key) || keys.is_nan(bound);
      low = is_after ? middle + 1 : low;
      high = is_after ? high : middle;
    }
    return low;
  }

  Status run() const {
    if (values.empty()) return kOk;
    const cpu::DenseInput dense_sorter(sorter, ACL_INT64);
    const auto* const order = dense_sorter.elements<const int64_t>();
    TRY(check_sorter(order));

    const cpu::KeyArray bounds(*sequences, dtype);
    const cpu::KeyArray sought(values, dtype);
    const cpu::DenseOutput positions(plan, out, ACL_INT64);
    const int64_t per_sequence = sequences->rank == 1 ? values.count : values.axes().back().extent;
    const auto steps = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(length())));
    cpu::Parallel(values.count, 32 * steps).run([&](int64_t first, int64_t end, std::byte*) {
      for (int64_t i = first; i < end; ++i)
        positions.elements<int64_t>()[i] =
            bisect(bounds, i / per_sequence * length(), order, sought[i]);
    });
    positions.finish();
    return kOk;
  }

  const Plan& plan;
  Operand sequences;
  Operand sorter;
  Operand out;
  Subview values;
  DType dtype;
  bool out_int32;
  bool right;
};

Search search(const SearchSorted& op) {
  return {op, *op.self, compared_type(*op.sorted_sequence, *op.self)};
}

Search search(const SearchSorteds& op) {
  return {op, view_of_number(op.self), compared_type(*op.sorted_sequence, op.self)};
}

}  // namespace

Status SearchSorted::check() const {
  TRY(require_supported_dtype(plan, sorted_sequence));
  TRY(require_supported_dtype(plan, self));
  return search(*this).check();
}

Status SearchSorted::run() const { return search(*this).run(); }

Status SearchSorteds::check() const {
  TRY(require_supported_dtype(plan, sorted_sequence));
  TRY(require_real({"self"}, self));
  return search(*this).check();
}

Status SearchSorteds::run() const { return search(*this).run(); }

}  // namespace openaclnn
