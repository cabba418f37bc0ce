// The foreach steps. The result is as if each pair ran whole, in list order.
#include <algorithm>
#include <bit>

#include "core/half.h"
#include "core/overlap.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/move.h"
#include "cpu/engine/scratch.h"
#include "cpu/kernels/element.h"
#include "cpu/kernels/move_bytes.h"
#include "cpu/steps/steps.h"

namespace openaclnn::cpu {
namespace {

// Between adjacent elements, memmove keeps the rule for overlap without a copy.
bool needs_scratch(const View& from, const View& to) {
  return overlap_of(from, to) == Overlap::partial && !(from.contiguous && to.contiguous);
}

// Divides the whole list among threads. False, with nothing done, if the order of pairs matters.
[[gnu::noinline]] bool try_all_at_once(Views from, Views to, const Transform& transform,
                                       const Pass& pass) {
  if (find_conflict(to, {&from, 1})) return false;
  const Pass cached = pass.without_streaming();
  pass.split_list(
      from.size(), [&](size_t i) { return weight_of(from[i], to[i]); },
      [&](size_t i, Share share) {
        const bool in_place = overlap_of(from[i], to[i]) == Overlap::in_place;
        if (!in_place || !transform.is_copy())
          move(from[i], to[i], transform, in_place ? cached : pass, share);
      });
  return true;
}

[[gnu::noinline]] void move_pair(const View& from, const View& to, const Transform& transform,
                                 const Pass& pass, Scratch& scratch) {
  const Overlap overlap = overlap_of(from, to);
  if (overlap == Overlap::none) return move(from, to, transform, pass);
  const Pass cached = pass.without_streaming();
  if (needs_scratch(from, to)) return move(scratch.hold(from), to, transform, cached);
  View source = from;
  if (overlap == Overlap::partial) {
    move_bytes(to.first(), from.first(), static_cast<size_t>(from.bytes()));
    source.data = to.data;
    source.offset = to.offset;
  }
  if (!transform.is_copy()) move(source, to, transform, cached);
}

int64_t largest_tangled(Views from, Views to) {
  int64_t largest = 0;
  for (size_t i = 0; i < from.size(); ++i) {
    if (needs_scratch(from[i], to[i])) largest = std::max(largest, Scratch::count_for(from[i]));
  }
  return largest;
}

// The processor cannot guess where the next tensors of a list lie.
constexpr size_t kPairsAhead = 4;

[[gnu::always_inline]] inline void prefetch_start(const View& from, const View& to) {
  const int64_t bytes = std::min(from.end_byte - from.lowest_byte, 4 * kCacheLine);
  for (int64_t at = 0; at < bytes; at += kCacheLine) {
    prefetch<1>(from.data + from.lowest_byte, at);
    prefetch<1>(to.data + to.lowest_byte, at);
  }
}

// The usual pair of a long list, at little more than the cost of its bytes. False for any other.
[[gnu::always_inline]] inline bool try_small_pair(const View& from, const View& to,
                                                  const Transform& transform, const Pass& pass) {
  const int64_t bytes = from.bytes();
  // A shorter result is mostly the ends of a row, which cannot be streamed.
  constexpr int64_t kWorthStreaming = 1024;
  if (bytes == 0 || pass.is_parallel(2 * bytes) || (pass.stream && bytes >= kWorthStreaming))
    return false;
  std::byte* dst = to.data + to.lowest_byte;
  const std::byte* src = from.data + from.lowest_byte;
  const auto size = static_cast<size_t>(bytes);
  if (transform.is_copy()) {
    if (dst != src) move_bytes(dst, src, size);
  } else if (dst == src || !ByteRange::at(dst, size).meets(ByteRange::at(src, size))) {
    transform.apply(dst, src, from.count, /*stream=*/false);
  } else {
    return false;
  }
  return true;
}

[[gnu::always_inline]] inline int64_t traffic_of_list(const Operands from, const Operands to) {
  constexpr int64_t kMost = int64_t{1} << 55;
  if (!from.traits().any_may_coincide())
    return int64_t{2} * from[0].size *
           static_cast<int64_t>(std::min<uint64_t>(from.parameter->elements, kMost));
  int64_t traffic = 0;
  for (size_t i = 0; i < from.size(); ++i)
    traffic = std::min(traffic + traffic_of(from[i], to[i]), kMost);
  return traffic;
}

[[gnu::always_inline]] inline void run_pairs(const Operands from, const Operands to,
                                             const Transform& transform) {
  const int64_t traffic = traffic_of_list(from, to);
  const Pass pass(traffic);
  if (from.size() > 1 && pass.is_parallel(traffic) &&
      traffic / std::ssize(from) >= thresholds().whole_list_traffic_per_pair &&
      try_all_at_once(from, to, transform, pass)) {
    return;
  }

  const bool dense = !from.traits().any_strided() && !to.traits().any_strided();
  Scratch scratch(dense ? 0 : largest_tangled(from, to), transform.src_size());
  for (size_t i = 0; i < from.size(); ++i) {
    if (dense && i + kPairsAhead < from.size())
      prefetch_start(from[i + kPairsAhead], to[i + kPairsAhead]);
    if (!dense || !try_small_pair(from[i], to[i], transform, pass))
      move_pair(from[i], to[i], transform, pass, scratch);
  }
}

// As the kernels take it: the bits of an INT32, or else of a FLOAT.
uint32_t read_scalar(const View& scalar) {
  if (scalar.dtype != ACL_FLOAT16) return load<uint32_t>(scalar.first());
  return std::bit_cast<uint32_t>(load<Float16>(scalar.first()).to_float());
}

}  // namespace

void copy_pairs(Operands from, Operands to) {
  if (!from.empty()) run_pairs(from, to, Transform::copy(from[0].size));
}

void subtract_pairs(Operands from, const View& scalar, Operands to) {
  if (from.empty()) return;
  const DefaultFloatMode mode;
  run_pairs(from, to, Transform::subtract(current_kernels(), from[0].dtype, read_scalar(scalar)));
}

}  // namespace openaclnn::cpu
