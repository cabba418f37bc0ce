#include "ops/indexing/transfer.h"

#include <algorithm>
#include <cstdlib>

#include "core/overlap.h"
#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/engine/pass.h"
#include "ops/creation/element.h"
#include "ops/indexing/walk.h"
#include "ops/movement/moves.h"

namespace openaclnn {
namespace {

// Divides a scatter so that all the updates of an element fall in one part, which makes them in
// order. No result can then depend on the number of parts.
class Owners {
 public:
  Owners(const Walk& walk, int64_t size) : walk_(walk) {
    const std::span loops = walk.loops();
    const int64_t cost = walk.cost_of_element(size);
    const int64_t worth_a_thread =
        std::max<int64_t>(cpu::thresholds().parallel_traffic / 2 / cost, 1);
    parts_ = std::clamp<int64_t>(walk.count() / worth_a_thread, 1, cpu::Pass::threads());

    // Every owner of rows looks at all of them, so they must be long enough to be worth that.
    by_rows_ = loops[0].step.tensor != 0 && loops[0].step.positions == 0 && loops.size() > 1 &&
               loops[0].extent * size >= 4 * cpu::kCacheLine;
    const auto widest = std::ranges::max_element(
        loops, {}, [](const Walk::Loop& loop) { return std::abs(loop.step.tensor); });
    divided_loop_ = static_cast<size_t>(widest - loops.begin());
    if (!by_rows_) parts_ = std::min(parts_, widest->step.tensor != 0 ? widest->extent : 1);
  }

  int64_t parts() const { return parts_; }

  void visit(int64_t first, int64_t end, FunctionRef<void(const IndexedRun&)> body) const {
    if (end - first == parts_) return walk_.visit(0, walk_.count(), body);
    if (by_rows_) {
      return walk_.visit(0, walk_.count(), [&](const IndexedRun& row) {
        if (const int64_t owner = owner_of(row); owner >= first && owner < end) body(row);
      });
    }
    const cpu::Share share{first, end, parts_};
    const int64_t extent = walk_.loops()[divided_loop_].extent;
    const Walk part = walk_.narrow(divided_loop_, share.first_of(extent), share.end_of(extent));
    part.visit(0, part.count(), body);
  }

 private:
  // Fibonacci hashing spreads rows evenly, even where the indices keep to a few neighbours.
  int64_t owner_of(const IndexedRun& row) const {
    const uint64_t hash = static_cast<uint64_t>(row.first_selected()) * 0x9E3779B97F4A7C15;
    return static_cast<int64_t>((hash >> 32) * static_cast<uint64_t>(parts_) >> 32);
  }

  const Walk& walk_;
  int64_t parts_;
  bool by_rows_;
  size_t divided_loop_;  // One that no index drives, unless there is only one part.
};

// `source`, or a copy of it that has this type and is safe from writes to `out`.
Subview safe_source(const View& source, DType dtype, const View& out,
                    std::optional<cpu::Temporary>& copy) {
  if (source.dtype == dtype && overlap_of(source, out) == Overlap::none) return source;
  const Subview distinct = unexpanded(source);
  cpu::assign(distinct, copy.emplace(dtype, Extents(distinct)));
  return copy->expand(Extents(source));
}

// FLOAT elements at the same distances as those of `target`. Only the selected ones are ever
// touched, so the system need not give the rest any memory.
std::byte* make_accumulators(const View& target, std::optional<cpu::Temporary>& memory) {
  const int64_t lowest = target.lowest_byte / target.size;
  memory.emplace(ACL_FLOAT, Extents{target.end_byte / target.size - lowest});
  return memory->data + (target.offset - lowest) * memory->size;
}

}  // namespace

void gather(const Selection& selection, const View& list) {
  const Walk walk(selection, Subview(list).reshape(Extents(selection.base)));
  const RunKernel kernel = find_gather_kernel(list.size);
  std::byte* const to = list.first();
  const std::byte* const from = selection.base.first();
  cpu::Parallel(walk.count(), walk.cost_of_element(list.size))
      .run([&](int64_t first, int64_t end, std::byte*) {
        walk.visit(first, end, [&](const IndexedRun& run) { kernel(to, from, run); });
      });
}

void gather(const Plan& plan, const Selection& selection, const Operand& out) {
  const cpu::DenseOutput result(plan, out, selection.base.dtype);
  gather(selection, result.view());
  result.finish();
}

void scatter(const View& initial, Select select, const View& source, Combine combine,
             const View& out) {
  if (source.empty()) return cpu::assign(initial, out);
  const DType dtype = initial.dtype;
  const DType combined = combined_type(dtype, combine);
  std::optional<cpu::Temporary> uncast, source_copy, accumulators;
  if (out.dtype != dtype) uncast.emplace(dtype, Extents(initial));
  const Subview target = uncast ? Subview(*uncast) : Subview(out).reshape(Extents(initial));
  std::byte* const totals =
      combined == dtype ? target.first() : make_accumulators(target, accumulators);
  const Subview list = safe_source(source, combined, out, source_copy);
  const Selection selection = select(target);
  const Walk walk(selection, list);
  const Owners owners(walk, list.size);
  const cpu::Parallel parallel(
      owners.parts(),
      Extents{walk.count() / owners.parts(), walk.cost_of_element(list.size)}.count());

  cpu::assign(initial, target);
  parallel.run([&](int64_t first, int64_t end, std::byte*) {
    const auto apply = [&](RunKernel kernel, std::byte* to, const std::byte* from) {
      owners.visit(first, end, [=](const IndexedRun& run) { kernel(to, from, run); });
    };
    if (accumulators) apply(find_widening_kernel(dtype), totals, target.first());
    apply(find_scatter_kernel(combined, combine), totals, list.first());
    if (accumulators) apply(find_narrowing_kernel(dtype), target.first(), totals);
  });
  if (uncast) cpu::assign(*uncast, out);
}

DType combined_type(DType dtype, Combine combine) {
  const bool is_half = dtype == ACL_FLOAT16 || dtype == ACL_BF16;
  return is_half && combine != Combine::assign ? ACL_FLOAT : dtype;
}

Status require_combinable(const Operand& target, Combine combine) {
  if (combine == Combine::assign || info(target->dtype).type_class <= TypeClass::floating)
    return kOk;
  return unimplemented("{} has dtype {}, and would be {}", target.name(), target->dtype,
                       combine == Combine::add ? "added to" : "multiplied");
}

void scatter_gradient(const Extents& shape, DType dtype, Select select, const View& gradient,
                      const View& out) {
  const Element zero(whole_number(0), dtype);
  scatter(zero.expand(shape), select, gradient, Combine::add, out);
}

Status require_bounded_updates(const Extents& updates, const Operand& target) {
  if (updates.size() > kMaxRank)
    return invalid("the selection has rank {}, but may have at most {}", updates.size(), kMaxRank);
  const int64_t most = std::max(int64_t{1} << 32, target->count);
  if (updates.count() <= most) return kOk;
  return invalid("the selection has shape {}, but {} may get at most {} updates", updates,
                 target.name(), most);
}

}  // namespace openaclnn
