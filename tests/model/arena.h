// Real blocks of memory, each with its copy in the model.
#pragma once

#include "model/memory.h"

namespace model {

// Touches device memory only through aclrtMemcpy, so it works on any back end.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Exactly `size` bytes at a multiple of 64. The reference lasts until the next allocation.
  Block& allocate(size_t size, Space space = Space::device);

  // Takes over a block that was allocated elsewhere, and gives up one that was freed elsewhere.
  Block& adopt(void* address, size_t size, Space space);
  void forget(uintptr_t address);

  Memory& memory() { return memory_; }

  // Makes the real blocks hold what memory() does.
  void upload();

  // And the other way round.
  void download();

  // Throws Mismatch unless the real blocks hold `expected`, a later state of memory().
  void require_contents(const Memory& expected) const;

 private:
  Memory memory_;
};

}  // namespace model
