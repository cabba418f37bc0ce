#include "cpu/engine/nest.h"

#include <algorithm>

namespace openaclnn::cpu {

MergedAxes::MergedAxes(const View& view) {
  for (size_t i = view.rank; i-- > 0;) {
    const Axis axis = view.axis_array[i];
    if (axis.extent == 1) continue;
    if (count_ > 0 && axis.stride == axes_[count_ - 1].stride * axes_[count_ - 1].extent) {
      axes_[count_ - 1].extent *= axis.extent;
    } else {
      axes_[count_++] = axis;
    }
  }
  if (count_ == 0) axes_[count_++] = {1, 1};
}

bool Nest::pair_up(const View& from, const View& to) {
  const MergedAxes source(from);
  const MergedAxes destination(to);
  auto next_in = source.get().begin();
  auto next_out = destination.get().begin();
  // What is left of the current axis on each side.
  Axis in = *next_in++;
  Axis out = *next_out++;
  for (;;) {
    const bool last = next_in == source.get().end();
    const int64_t extent = std::min(in.extent, out.extent);
    add({extent, out.stride * to.size, in.stride * from.size});
    if (last && in.extent == extent) break;
    if (in.extent % extent != 0 || out.extent % extent != 0) return false;
    in = in.extent == extent ? *next_in++ : Axis{in.extent / extent, in.stride * extent};
    out = out.extent == extent ? *next_out++ : Axis{out.extent / extent, out.stride * extent};
  }
  simplify(to.size, from.size);
  return true;
}

void Nest::simplify(int64_t dst_size, int64_t src_size) {
  for (Loop& loop : loops()) {
    if (loop.dst_step >= 0) continue;
    dst += (loop.extent - 1) * loop.dst_step;
    src += (loop.extent - 1) * loop.src_step;
    loop = {loop.extent, -loop.dst_step, -loop.src_step};
  }
  std::ranges::sort(loops(), {}, &Loop::dst_step);

  size_t kept = 0;
  for (const Loop& loop : loops()) {
    Loop* inner = kept > 0 ? &loop_array[kept - 1] : nullptr;
    if (inner != nullptr && loop.dst_step == inner->dst_step * inner->extent &&
        loop.src_step == inner->src_step * inner->extent) {
      inner->extent *= loop.extent;
    } else {
      loop_array[kept++] = loop;
    }
  }
  depth = kept;
  if (depth == 0) loop_array[depth++] = {1, dst_size, src_size};
}

Cursor::Cursor(const View& view, int64_t position)
    : merged_(view), first_(view.first()), size_(view.size) {
  int64_t* index = index_.data();
  for (const Axis& axis : merged_.get()) {
    *index = position % axis.extent;
    offset_ += *index++ * axis.stride;
    position /= axis.extent;
  }
}

void Cursor::advance(int64_t count) {
  int64_t* index = index_.data();
  for (const Axis& axis : merged_.get()) {
    if (*index + count < axis.extent) {
      *index += count;
      offset_ += count * axis.stride;
      return;
    }
    offset_ -= *index * axis.stride;
    *index++ = 0;
    count = 1;
  }
}

}  // namespace openaclnn::cpu
