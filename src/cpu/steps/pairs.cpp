// Copying a list. The result is as if each pair ran whole, in list order.
#include <algorithm>

#include "core/overlap.h"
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
[[gnu::noinline]] bool try_all_at_once(Views from, Views to, const Pass& pass) {
  if (find_conflict(to, {&from, 1})) return false;
  pass.split_list(
      from.size(), [&](size_t i) { return weight_of(from[i], to[i]); },
      [&](size_t i, Share share) {
        if (overlap_of(from[i], to[i]) == Overlap::none)
          move(from[i], to[i], Transform::copy(from[i].size), pass, share);
      });
  return true;
}

[[gnu::noinline]] void copy_pair(const View& from, const View& to, const Pass& pass,
                                 Scratch& scratch) {
  const Overlap overlap = overlap_of(from, to);
  if (overlap == Overlap::in_place) return;
  if (overlap == Overlap::none) return move(from, to, Transform::copy(from.size), pass);
  const Pass cached = pass.without_streaming();
  if (needs_scratch(from, to))
    return move(scratch.hold(from), to, Transform::copy(from.size), cached);
  move_bytes(to.first(), from.first(), static_cast<size_t>(from.bytes()));
}

int64_t largest_scratch(Views from, Views to) {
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
                                                  const Pass& pass) {
  const int64_t bytes = from.bytes();
  // A shorter result is mostly the ends of a row, which cannot be streamed.
  constexpr int64_t kWorthStreaming = 1024;
  if (bytes == 0 || pass.is_parallel(2 * bytes) || (pass.stream && bytes >= kWorthStreaming))
    return false;
  std::byte* dst = to.data + to.lowest_byte;
  const std::byte* src = from.data + from.lowest_byte;
  if (dst != src) move_bytes(dst, src, static_cast<size_t>(bytes));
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

}  // namespace

void copy_pairs(Operands from, Operands to) {
  if (from.empty()) return;
  const int64_t traffic = traffic_of_list(from, to);
  const Pass pass(traffic);
  if (pass.is_worth_splitting_list(from.size(), traffic) && try_all_at_once(from, to, pass)) return;

  const bool dense = !from.traits().any_strided() && !to.traits().any_strided();
  Scratch scratch(dense ? 0 : largest_scratch(from, to), from[0].size);
  for (size_t i = 0; i < from.size(); ++i) {
    if (dense && i + kPairsAhead < from.size())
      prefetch_start(from[i + kPairsAhead], to[i + kPairsAhead]);
    if (!dense || !try_small_pair(from[i], to[i], pass)) copy_pair(from[i], to[i], pass, scratch);
  }
}

}  // namespace openaclnn::cpu
