// Address space that takes memory only where it is touched.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <stdexcept>

namespace openaclnn::test {

class SparseMapping {
 public:
  explicit SparseMapping(int64_t size)
      : size_(static_cast<size_t>(size)),
        data_(mmap(nullptr, size_, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (data_ == MAP_FAILED) throw std::runtime_error("mmap failed");
  }
  SparseMapping(const SparseMapping&) = delete;
  SparseMapping& operator=(const SparseMapping&) = delete;
  ~SparseMapping() { munmap(data_, size_); }

  uint8_t* data() const { return static_cast<uint8_t*>(data_); }

 private:
  size_t size_;
  void* data_;
};

}  // namespace openaclnn::test
