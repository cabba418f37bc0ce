// Every lock of the library is here or in the handle table, so that fork() can take them all. The
// child then finds none held, and nothing half changed.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>

namespace openaclnn {

// A thread that holds one may take only those below it.
struct Locks {
  struct alignas(64) Shard {
    std::mutex mutex;
  };

  std::mutex strict;
  std::mutex initialisation;
  std::mutex mappings;
  std::mutex buffers;
  std::mutex vendor;  // What the NPU back end remembers. Never held over a call of the vendor's.
  std::array<Shard, 16> blocks;
};

extern constinit Locks locks;

// How many times fork() lies between the loading of the library and this process.
uint32_t fork_depth();

// Keeps fork() waiting while it lives, since a child cannot use a dynamic loader that was at work.
// It excludes no other thread: the loader runs constructors, which may call us. Hold no lock.
class UsingLoader {
 public:
  UsingLoader();
  UsingLoader(const UsingLoader&) = delete;
  UsingLoader& operator=(const UsingLoader&) = delete;
  ~UsingLoader();
};

}  // namespace openaclnn
