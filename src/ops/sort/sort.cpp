// Sorts, whole and partial. All are stable, which serves a caller who does not ask for that too.
#include "ops/generated/sort.h"

#include "ops/sort/selection.h"

namespace openaclnn {
namespace {

cpu::SortOrder sort_order(bool descending) {
  return descending ? cpu::SortOrder::descending : cpu::SortOrder::ascending;
}

Selection selection(const Sort& op) {
  const cpu::Selector selector{cpu::Selector::all, sort_order(op.descending)};
  return {op.plan, *op.self, op.dim, selector, op.values, op.indices};
}

Selection selection(const Argsort& op) {
  return {op.plan, *op.self, op.dim, {cpu::Selector::all, sort_order(op.descending)}, {}, op.out};
}

Selection selection(const Topk& op) {
  const cpu::Selector selector{cpu::Selector::first_k, sort_order(op.largest), op.k};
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
