// Sorts, whole and partial.
#include "ops/generated/sort.h"

#include "ops/sort/selection.h"

namespace openaclnn {
namespace {

cpu::SortOrder sort_order(bool descending) {
  return descending ? cpu::SortOrder::descending : cpu::SortOrder::ascending;
}

// PyTorch gives a long vector of integers to a radix sort, which is stable unasked.
bool is_stable_in_pytorch(const Sort& op) {
  constexpr int64_t kLongVector = 32768;
  return op.stable || (!op.descending && op.self->rank == 1 && op.self->count >= kLongVector &&
                       info(op.self->dtype).type_class == TypeClass::integer);
}

SortSelection selection(const Sort& op) {
  const cpu::Selector selector{.rule = cpu::Selector::all,
                               .order = sort_order(op.descending),
                               .is_stable = is_stable_in_pytorch(op)};
  return {op.plan, *op.self, op.dim, selector, op.values, op.indices};
}

SortSelection selection(const Argsort& op) {
  return {op.plan, *op.self, op.dim, {cpu::Selector::all, sort_order(op.descending)}, {}, op.out};
}

SortSelection selection(const Topk& op) {
  const cpu::Selector selector{.rule = cpu::Selector::first_k,
                               .order = sort_order(op.largest),
                               .k = op.k,
                               .is_stable = false};
  return {op.plan, *op.self, op.dim, selector, op.values, op.indices};
}

}  // namespace

Status Sort::check() const { return selection(*this).check(); }
Status Sort::run() const { return selection(*this).run(); }

Status Argsort::check() const { return selection(*this).check(); }
Status Argsort::run() const { return selection(*this).run(); }

Status Topk::check() const { return selection(*this).check(); }
Status Topk::run() const { return selection(*this).run(); }

}  // namespace openaclnn
