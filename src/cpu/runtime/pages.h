// Pages of the host, which stand for a device's virtual and physical memory.
#pragma once

#include <cstddef>

#include "core/view.h"

namespace openaclnn::cpu {

inline constexpr size_t kGranule = size_t{2} << 20;

// A whole number of granules of addresses. They start as zeros, and take memory once written.
class Pages {
 public:
  enum class Use : uint8_t { reserve, allocate };

  // `size` is at most kAddressLimit, and is rounded up. Throws std::bad_alloc.
  Pages(size_t size, Use use);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  std::byte* start() const { return start_; }
  size_t size() const { return size_; }
  ByteRange range() const { return ByteRange::at(start_, size_); }

 private:
  size_t size_;
  void* mapping_;
  std::byte* start_;
};

inline size_t whole_granules(size_t size) { return (size + kGranule - 1) / kGranule * kGranule; }

// Makes reserved pages usable. Throws std::bad_alloc.
void open_pages(std::byte* start, size_t size);
// Makes them reserved again, and gives their memory back.
void close_pages(std::byte* start, size_t size);
// Copies to pages that hold zeros, and gives the memory of the source back on the way.
void move_pages(std::byte* to, std::byte* from, size_t size);

}  // namespace openaclnn::cpu
