// Put's updates, sorted by the part of the target that they go to.
#pragma once

#include <array>

#include "cpu/kernels/updates.h"

namespace openaclnn::cpu {

// Each bucket is a list of chunks, so that nothing has to be counted first. It keeps its updates
// in the order in which they were added.
class alignas(128) Buckets {
 public:
  // More would not keep the lines that are being filled in the first-level cache.
  static constexpr uint32_t kCount = 64;
  static constexpr int64_t kIndexSize = sizeof(int32_t);

  struct Shape {
    Bounds indices;  // Within INT32.
    int64_t value_size;
    int64_t capacity;  // In updates, of all buckets together.
    int64_t longest_chunk;  // In bytes.

    uint32_t chunk_shift() const;
    int64_t chunks() const;
    int64_t storage_bytes() const;
  };

  Buckets(const Shape& shape, std::byte* storage);

  void clear();
  void add(const Updates& updates);

  template <class Visit>
  void for_each_chunk(uint32_t bucket, Visit visit) const {
    const uint32_t end = ends_[bucket];
    uint32_t at = first_place(bucket);
    for (uint32_t chunk = bucket; chunk != end >> chunk_shift_; at = chunk << chunk_shift_) {
      visit(between(at, (chunk + 1) << chunk_shift_));
      chunk = load<uint32_t>(links_, chunk);
    }
    if (at < end) visit(between(at, end));
  }

 private:
  template <class T, class Index>
  void add_as(Updates updates);
  uint32_t first_place(uint32_t bucket) const;
  Updates between(uint32_t begin, uint32_t end) const {
    return {{indices_ + begin * kIndexSize, kIndexSize},
            values_ + begin * value_size_,
            value_size_,
            end - begin};
  }

  // A place is a position in both `indices_` and `values_`.
  std::array<uint32_t, kCount> ends_{};
  uint32_t chunks_in_use_ = 0;
  uint32_t chunk_shift_;
  uint32_t bucket_shift_;
  uint32_t lowest_;
  int64_t value_size_;
  std::byte* values_;
  std::byte* indices_;
  std::byte* links_;  // For each full chunk, the number of the next.
};

}  // namespace openaclnn::cpu
