// The engine's entry: one view into another, through a transform.
#pragma once

#include <algorithm>

#include "core/view.h"
#include "cpu/engine/pass.h"
#include "cpu/engine/patch.h"
#include "cpu/engine/transform.h"
#include "cpu/kernels/move_bytes.h"

namespace openaclnn::cpu {

// What is broadcast counts once: after the first time it is read from the cache.
int64_t bytes_read_from(const View& from);

inline int64_t traffic_of(const View& from, const View& to) {
  return (from.may_coincide ? bytes_read_from(from) : from.bytes()) + from.count * to.size;
}

// The traffic of a plain copy that takes very roughly as long. It weighs the members of a list,
// for which building their nests would take too long.
inline int64_t weight_of(const View& from, const View& to) {
  constexpr int64_t kStridedSlowdown = 3;
  return from.count * (from.size + to.size) *
         (from.contiguous && to.contiguous ? 1 : kStridedSlowdown);
}

void move_strided(const View& from, const View& to, const Transform& transform, const Pass& pass,
                  Share share);
void move_strided(const View& from, const View& to, const Transform& transform, const Pass& pass);

// A move between adjacent elements.
struct Run {
  Run(const View& from, const View& to, const Pass& pass)
      : dst(to.first()),
        src(from.first()),
        count(from.count),
        kernels(&pass.kernels),
        stream(pass.stream) {}

  [[gnu::always_inline]] void move(const Transform& transform, Share share) const {
    const auto [first, end] = share.of_row(count);
    std::byte* to = dst + first * transform.dst_size();
    const std::byte* from = src + first * transform.src_size();
    const int64_t bytes = (end - first) * transform.dst_size();
    if (!transform.is_copy()) {
      transform.apply(to, from, end - first, stream);
    } else if (stream && bytes > 0) {
      kernels->copy_rows(row_patch(to, from, {bytes, 1, 1}, 1, true));
    } else {
      move_bytes(to, from, static_cast<size_t>(bytes));
    }
  }

  std::byte* dst;
  const std::byte* src;
  int64_t count;
  const Kernels* kernels;
  bool stream;
};

// Does a share of writing `from`, in row-major order, to the first row-major positions of `to`.
// They do not overlap.
[[gnu::always_inline]] inline void move(const View& from, const View& to,
                                        const Transform& transform, const Pass& pass, Share share) {
  if (from.empty()) return;
  if (!from.contiguous || !to.contiguous) return move_strided(from, to, transform, pass, share);
  Run(from, to, pass).move(transform, share);
}

// All of it, on several threads if it is large.
inline void move(const View& from, const View& to, const Transform& transform, const Pass& pass) {
  if (from.empty()) return;
  if (!from.contiguous || !to.contiguous) return move_strided(from, to, transform, pass);
  pass.split(traffic_of(from, to),
             [run = Run(from, to, pass), transform](Share share) { run.move(transform, share); });
}

// A plain copy, as a pass of its own.
inline void copy(const View& from, const View& to) {
  move(from, to, Transform::copy(from.size), Pass(traffic_of(from, to)));
}

}  // namespace openaclnn::cpu
