#include "cpu/kernels/buckets.h"

#include <bit>

#include "cpu/kernels/kernels.h"

namespace openaclnn::cpu {
namespace {

uint32_t bits_of(int64_t number) {
  return static_cast<uint32_t>(std::bit_width(static_cast<uint64_t>(number)));
}

}  // namespace

uint32_t Buckets::Shape::chunk_shift() const {
  return bits_of(longest_chunk / (kIndexSize + value_size)) - 1;
}

// A bucket leaves up to one chunk unused at its end, and on average half of one at its start.
int64_t Buckets::Shape::chunks() const {
  return (capacity >> chunk_shift()) + 1 + kCount + kCount / 2;
}

int64_t Buckets::Shape::storage_bytes() const {
  return chunks() * (((kIndexSize + value_size) << chunk_shift()) + int64_t{sizeof(uint32_t)});
}

Buckets::Buckets(const Shape& shape, std::byte* storage)
    : chunk_shift_(shape.chunk_shift()),
      bucket_shift_(bits_of((shape.indices.count() - 1) / kCount)),
      lowest_(static_cast<uint32_t>(shape.indices.lowest)),
      value_size_(shape.value_size),
      values_(storage),
      indices_(values_ + (shape.chunks() << chunk_shift_) * value_size_),
      links_(indices_ + (shape.chunks() << chunk_shift_) * kIndexSize) {}

// Buckets fill at about the same rate. If they began at the same place in their chunks, they would
// all compete for the same few sets of the cache.
uint32_t Buckets::first_place(uint32_t bucket) const {
  return (bucket << chunk_shift_) + (bucket << chunk_shift_) / kCount;
}

void Buckets::clear() {
  for (uint32_t bucket = 0; bucket < kCount; ++bucket) ends_[bucket] = first_place(bucket);
  chunks_in_use_ = kCount;
}

template <class T, class Index>
void Buckets::add_as(const Updates updates) {
  // Copies, which stores to the chunks cannot alias.
  std::byte* const indices = indices_;
  std::byte* const values = values_;
  const uint32_t lowest = lowest_;
  const uint32_t bucket_shift = bucket_shift_;
  const uint32_t within_chunk = (1U << chunk_shift_) - 1;
  const auto add_one = [&](int64_t i, bool even) __attribute__((always_inline)) {
    const auto index = static_cast<uint32_t>(load<Index>(updates.indices.first, i));
    // Even an index that the caller has changed since it was checked finds a bucket.
    uint32_t& end = ends_[((index - lowest) >> bucket_shift) % kCount];
    const int64_t place = end++;
    const bool fills_chunk = (end & within_chunk) == 0;
    store(index, indices, place);
    store(load<T>(updates.values, i), values, place);
    even ? prefetch<1>(indices, place * kIndexSize + kCacheLine)
         : prefetch<1>(values, place * int64_t{sizeof(T)} + kCacheLine);
    if (fills_chunk) [[unlikely]] {
      store(chunks_in_use_, links_, place >> chunk_shift_);
      end = chunks_in_use_++ << chunk_shift_;
    }
  };
  int64_t i = 0;
  for (; i + kUpdateGroup <= updates.count; i += kUpdateGroup) {
    read_ahead<T, Index>(updates, i);
#pragma GCC unroll 8
    for (int64_t k = 0; k < kUpdateGroup; ++k) add_one(i + k, k % 2 == 0);
  }
  for (; i < updates.count; ++i) add_one(i, true);
}

void Buckets::add(const Updates& updates) {
  with_size(value_size_, [&]<class T>(T) {
    updates.indices.size == 8 ? add_as<T, int64_t>(updates) : add_as<T, int32_t>(updates);
  });
}

}  // namespace openaclnn::cpu
