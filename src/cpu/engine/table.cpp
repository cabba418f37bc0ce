#include "cpu/engine/table.h"

#include <algorithm>
#include <cstdlib>

namespace openaclnn::cpu {
namespace {

// Copies element i from `from(i)` to `to(i)`.
template <class To, class From>
void copy_each(int64_t size, size_t count, To to, From from) {
  with_size(size, [=]<class T>(T) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) store(load<T>(from(i, sizeof(T))), to(i, sizeof(T)));
  });
}

template <class Byte>
auto adjacent(Byte* first) {
  return [first](size_t i, size_t size) { return first + i * size; };
}

}  // namespace

bool OffsetTable::try_add(Loop loop) {
  if (loop.extent > kCapacity / size_) return false;
  const int64_t reach =
      (loop.extent - 1) * std::max(std::abs(loop.dst_step), std::abs(loop.src_step));
  if (reach > INT32_MAX - reach_) return false;
  reach_ += reach;
  dense_ &= loop.dst_step == size_ * transform_.dst_size();
  const Entry* before = entries_.data();
  for (Entry& entry : std::span(entries_.data() + size_, entries_.data() + size_ * loop.extent)) {
    entry = {static_cast<int32_t>(before->dst + loop.dst_step),
             static_cast<int32_t>(before->src + loop.src_step)};
    ++before;
  }
  size_ *= loop.extent;
  return true;
}

void OffsetTable::run(std::byte* dst, const std::byte* src) const {
  const auto count = static_cast<size_t>(size_);
  const auto source = [src, table = entries_.data()](size_t i, size_t) {
    return src + table[i].src;
  };
  const auto destination = [dst, table = entries_.data()](size_t i, size_t) {
    return dst + table[i].dst;
  };
  if (transform_.is_copy()) {
    return dense_ ? copy_each(transform_.src_size(), count, adjacent(dst), source)
                  : copy_each(transform_.src_size(), count, destination, source);
  }
  alignas(kCacheLine) std::byte packed_source[kCapacity * sizeof(Bits128)];
  alignas(kCacheLine) std::byte packed_result[kCapacity * sizeof(Bits128)];
  copy_each(transform_.src_size(), count, adjacent(packed_source), source);
  transform_.apply(dense_ ? dst : packed_result, packed_source, size_, /*stream=*/false);
  if (!dense_) copy_each(transform_.dst_size(), count, destination, adjacent(packed_result));
}

}  // namespace openaclnn::cpu
