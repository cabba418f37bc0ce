// Every lock of the library is here or in the handle table, so that fork() can take them all. The
// child then finds none held, and nothing half changed.
#pragma once

#include <array>
#include <mutex>

namespace openaclnn {

// A thread that holds one may take only those below it.
struct Locks {
  struct alignas(64) Shard {
    std::mutex mutex;
  };

  std::mutex initialisation;
  std::mutex events;
  std::mutex mappings;
  std::mutex queues;
  std::mutex vendor;  // What the NPU back end remembers. Never held over a call of the vendor's.
  std::array<Shard, 16> blocks;
};

extern constinit Locks locks;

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
