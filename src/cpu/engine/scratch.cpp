#include "cpu/engine/scratch.h"

#include <cstring>

#include "core/allocation.h"
#include "core/measure.h"
#include "cpu/engine/move.h"

namespace openaclnn::cpu {

int64_t Scratch::count_for(const View& view) { return bytes_read_from(view) / view.size; }

void Scratch::allocate(int64_t count, int64_t element_size) {
  if (!fits_in_memory(static_cast<uint64_t>(count), static_cast<size_t>(element_size)))
    throw std::bad_alloc();
  bytes_ = allocate_array<std::byte>(static_cast<uint64_t>(count * element_size));
}

View Scratch::hold(const View& view) {
  // Broadcast axes are read once, and stay broadcast.
  std::array<Axis, kMaxRank> distinct;
  Axis packed{1, 1};
  for (size_t i = view.rank; i-- > 0;) {
    const auto [extent, stride] = view.axes()[i];
    distinct[i] = {stride != 0 ? extent : 1, stride};
    axes_[i] = {extent, stride != 0 ? packed.extent : 0};
    packed.extent *= distinct[i].extent;
  }
  // Sliding windows have more elements than they span, so they keep their layout.
  if (const int64_t span = view.end_byte - view.lowest_byte; span / view.size < packed.extent) {
    std::memcpy(bytes_.get(), view.data + view.lowest_byte, static_cast<size_t>(span));
    return make_view(bytes_.get(), view.dtype, view.axes(),
                     view.offset - view.lowest_byte / view.size);
  }
  copy(make_view(view.data, view.dtype, {distinct.data(), view.rank}, view.offset),
       make_view(bytes_.get(), view.dtype, {&packed, 1}, 0));
  return make_view(bytes_.get(), view.dtype, {axes_.data(), view.rank}, 0);
}

}  // namespace openaclnn::cpu
