// The Put step. Updates to one element always apply in order, on one thread, so the result does
// not depend on the number of threads.
#include "cpu/kernels/scatter.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "cpu/engine/float_mode.h"
#include "cpu/engine/locator.h"
#include "cpu/engine/move.h"
#include "cpu/engine/pool.h"
#include "cpu/kernels/element.h"
#include "cpu/steps/run.h"

namespace openaclnn::cpu {
namespace {

// Updates handled at a time, whose buffers stay in the first-level cache.
constexpr int64_t kBatch = 1024;
// Each owner scans all the indices, so more of them would mostly add scanning.
constexpr int64_t kMaxOwners = 8;

// Reads a view in row-major order, as adjacent elements.
template <size_t kMaxSize>
class Reader {
 public:
  Reader(const View& view, int64_t position) : view_(view), position_(position) {
    if (!view.contiguous) cursor_.emplace(view, position);
  }

  // The next `count` elements, at most kBatch.
  const std::byte* next(int64_t count) {
    const int64_t size = view_.size;
    if (!cursor_) return view_.first() + std::exchange(position_, position_ + count) * size;
    for (int64_t done = 0; done < count;) {
      const int64_t run = std::min(cursor_->run(), count - done);
      copy_patch(kernels_, row_patch(buffer_ + done * size, cursor_->address(),
                                     {run, size, cursor_->step()}, size, false));
      cursor_->advance(run);
      done += run;
    }
    return buffer_;
  }

 private:
  const View& view_;
  const Kernels& kernels_ = current_kernels();
  int64_t position_;
  std::optional<Cursor> cursor_;
  alignas(kCacheLine) std::byte buffer_[kBatch * kMaxSize];
};

struct Put {
  View target;
  View index;
  View values;
  bool accumulate;

  // Applies the updates of positions `begin` to `end`. False if it met an index outside the target.
  bool apply(int64_t begin, int64_t end) const {
    const bool direct = end - begin == target.count && target.contiguous;
    const bool prefetch = span() >= thresholds().put_prefetched_target;
    const ScatterKernel scatter =
        find_scatter(target.dtype, accumulate, direct ? index.size : 8, prefetch);
    if (!direct || !index.contiguous || !values.contiguous)
      return apply_in_batches(scatter, begin, end);
    return scatter(target.first(), target.count,
                   {index.first(), index.size, values.first(), values.size, index.count});
  }

 private:
  int64_t span() const { return target.end_byte - target.lowest_byte; }

  // Not inlined, so that the usual call does without its buffers.
  [[gnu::noinline]] bool apply_in_batches(ScatterKernel scatter, int64_t begin, int64_t end) const {
    const bool shared = end - begin < target.count;
    const Kernels& kernels = current_kernels();
    const Locator locator(target);
    Reader<8> index_reader(index, 0);
    Reader<16> value_reader(values, 0);
    alignas(kCacheLine) std::byte index_buffer[kBatch * 8];
    alignas(kCacheLine) std::byte value_buffer[kBatch * 16];

    for (int64_t done = 0; done < index.count; done += kBatch) {
      const int64_t count = std::min(kBatch, index.count - done);
      Updates updates{index_reader.next(count), index.size, value_reader.next(count), values.size,
                      count};
      if (shared) {
        const int64_t kept =
            kernels.select_updates(updates, {begin, end, index_buffer, value_buffer});
        updates = {index_buffer, 8, value_buffer, values.size, kept};
      }
      if (!target.contiguous) {
        locator.locate(updates.indices, updates.index_size, updates.count, index_buffer);
        updates = {index_buffer, 8, updates.values, values.size, updates.count};
      }
      if (!scatter(target.data + target.lowest_byte, span() / target.size, updates)) return false;
    }
    return true;
  }
};

// One pass over the indices instead of two: they are checked while a copy of the target is updated.
bool try_through_copy(Put put) {
  const View target = put.target;
  Scratch scratch(target.count, target.size);
  put.target = scratch.hold(target);
  if (!put.apply(0, target.count)) return false;
  copy(put.target, target);
  return true;
}

int64_t count_owners(const Put& put) {
  if (put.target.bytes() < thresholds().put_shared_target) return 1;
  const int64_t worthwhile = put.index.count / thresholds().put_updates_per_thread;
  return std::clamp<int64_t>(std::min(Pass::threads(), worthwhile), 1, kMaxOwners);
}

}  // namespace

Status check_indices(const View& index, int64_t limit) {
  if (index.empty()) return kOk;
  std::atomic<bool> valid = true;
  const Pass pass(0);
  pass.split(std::min(index.count, int64_t{1} << 56) * index.size, [&](Share share) {
    int64_t position = share.first_of(index.count);
    Reader<8> reader(index, position);
    for (const int64_t end = share.end_of(index.count); position < end && valid;) {
      const int64_t count = std::min(kBatch, end - position);
      if (!pass.kernels.all_below(reader.next(count), count, index.size, limit)) valid = false;
      position += count;
    }
  });
  if (valid) return kOk;

  Cursor cursor(index, 0);
  for (int64_t position = 0; position < index.count; ++position, cursor.advance(1)) {
    const int64_t value =
        index.size == 8 ? load<int64_t>(cursor.address()) : load<int32_t>(cursor.address());
    if (value < 0 || value >= limit) {
      return invalid("index[{}] is {}, but must be in [0, {}), the positions of selfRef", position,
                     value, limit);
    }
  }
  return kOk;
}

Status run(const Plan& plan, const ScatterStep& step) {
  Put put{plan[step.target][0], plan[step.index][0], plan[step.values][0], step.accumulate};
  if (put.index.empty()) return kOk;
  const DefaultFloatMode mode;

  const Thresholds& limits = thresholds();
  if (put.target.bytes() < limits.put_shared_target &&
      put.index.count >= limits.put_updates_per_thread &&
      put.index.count >= put.target.bytes() * limits.put_copy_ratio / put.index.size &&
      try_through_copy(put)) {
    return kOk;
  }

  std::array<std::optional<Scratch>, 2> copies;
  const auto protect = [&](View& input, std::optional<Scratch>& scratch) {
    if (input.range().meets(put.target.range()))
      input = scratch.emplace(input.count, input.size).hold(input);
  };
  protect(put.index, copies[0]);
  protect(put.values, copies[1]);
  TRY(check_indices(put.index, put.target.count));

  // Each thread owns a part of the target, and picks its updates out of all of them.
  const int64_t owners = count_owners(put);
  const auto own = [&](int64_t owner) {
    const Share share{owner, owner + 1, owners};
    put.apply(share.first_of(put.target.count), share.end_of(put.target.count));
  };
  // Each update costs about a cache line.
  const Job job{owners, own, put.index.count >= limits.waking_traffic / kCacheLine};
  if (!try_run_in_pool(job, owners)) put.apply(0, put.target.count);
  return kOk;
}

}  // namespace openaclnn::cpu
