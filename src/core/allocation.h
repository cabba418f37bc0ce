// Allocation whose size a caller controls.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>

namespace openaclnn {

// Whether the machine could ever hold this much. Larger requests never reach the allocator,
// which under a sanitizer would abort.
bool fits_in_memory(uint64_t count, size_t element_size);

// An uninitialised array. Throws std::bad_alloc.
template <class T>
std::unique_ptr<T[]> allocate_array(uint64_t count) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
  if (!fits_in_memory(count, sizeof(T))) throw std::bad_alloc();
  return std::unique_ptr<T[]>(new T[count]);
}

// An uninitialised array of a fixed length, which needs no allocation up to kInline elements.
template <class T, size_t kInline>
class InlineArray {
 public:
  explicit InlineArray(uint64_t size)
      : span_(size > kInline ? allocate_array<T>(size).release() : inline_.data(), size) {}
  InlineArray(const InlineArray&) = delete;
  InlineArray& operator=(const InlineArray&) = delete;
  ~InlineArray() {
    if (span_.size() > kInline) delete[] span_.data();
  }

  std::span<T> span() { return span_; }
  std::span<const T> span() const { return span_; }

 private:
  std::array<T, kInline> inline_;
  std::span<T> span_;
};

}  // namespace openaclnn
