// Where the largest and the smallest elements are.
#include "ops/generated/sort.h"
#include "ops/sort/selection.h"

namespace openaclnn {
namespace {

constexpr cpu::Selector kLargestOne{cpu::Selector::first, cpu::SortOrder::descending};
constexpr cpu::Selector kSmallestOne{cpu::Selector::first, cpu::SortOrder::nan_then_ascending};
constexpr cpu::Selector kLargestSoFar{cpu::Selector::first_so_far, kLargestOne.order};
constexpr cpu::Selector kSmallestSoFar{cpu::Selector::first_so_far, kSmallestOne.order};

SortSelection selection(const ArgMax& op) {
  return {op.plan, *op.self, op.dim, kLargestOne, {}, op.out, op.keepdim};
}

SortSelection selection(const ArgMin& op) {
  return {op.plan, *op.self, op.dim, kSmallestOne, {}, op.out, op.keepdim};
}

SortSelection selection(const MaxDim& op) {
  return {op.plan, *op.self, op.dim, kLargestOne, op.values, op.indices, op.keepdim};
}

SortSelection selection(const MinDim& op) {
  return {op.plan, *op.self, op.dim, kSmallestOne, op.values, op.indices, op.keepdim};
}

SortSelection selection(const Cummax& op) {
  return {op.plan, *op.self, op.dim, kLargestSoFar, op.values, op.indices};
}

SortSelection selection(const Cummin& op) {
  return {op.plan, *op.self, op.dim, kSmallestSoFar, op.values, op.indices};
}

}  // namespace

Status ArgMax::check() const { return selection(*this).check(); }
Status ArgMax::run() const { return selection(*this).run(); }

Status ArgMin::check() const { return selection(*this).check(); }
Status ArgMin::run() const { return selection(*this).run(); }

Status MaxDim::check() const { return selection(*this).check(); }
Status MaxDim::run() const { return selection(*this).run(); }

Status MinDim::check() const { return selection(*this).check(); }
Status MinDim::run() const { return selection(*this).run(); }

Status Cummax::check() const { return selection(*this).check(); }
Status Cummax::run() const { return selection(*this).run(); }

Status Cummin::check() const { return selection(*this).check(); }
Status Cummin::run() const { return selection(*this).run(); }

}  // namespace openaclnn
