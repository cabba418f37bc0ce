#include "cpu/runtime/pages.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace openaclnn::cpu {

// The spare granule serves to align the start, and keeps two reservations from being adjacent.
Pages::Pages(size_t size, Use use)
    : size_(whole_granules(size)),
      mapping_(mmap(nullptr, size_ + kGranule,
                    use == Use::allocate ? PROT_READ | PROT_WRITE : PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      start_(reinterpret_cast<std::byte*>(whole_granules(reinterpret_cast<uintptr_t>(mapping_)))) {
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
}

Pages::~Pages() { munmap(mapping_, size_ + kGranule); }

void open_pages(std::byte* start, size_t size) {
  if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
}

// If the kernel cannot protect them, they only fail to fault: the register still refuses them.
void close_pages(std::byte* start, size_t size) {
  madvise(start, size, MADV_DONTNEED);
  mprotect(start, size, PROT_NONE);
}

// Not a shared mapping, which a child of fork() would share too. Nor mremap, which would leave a
// hole in the reservation for another thread's mmap to take.
void move_pages(std::byte* to, std::byte* from, size_t size) {
  for (size_t done = 0; done < size; done += kGranule) {
    std::memcpy(to + done, from + done, kGranule);
    madvise(from + done, kGranule, MADV_DONTNEED);
  }
}

}  // namespace openaclnn::cpu
