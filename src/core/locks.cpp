#include "core/locks.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "core/cancellation.h"
#include "core/handles.h"

namespace openaclnn {
namespace {

constinit std::mutex loader_door;
constinit std::atomic<int> loader_users{0};
constinit thread_local int own_loader_uses = 0;
constinit uint32_t forks = 0;

// A constructor that we run may fork. Asked second, since glibc may allocate for a thread_local.
bool others_use_loader() { return loader_users != 0 && loader_users != own_loader_uses; }

void close_loader_door() {
  // If this fork() is inside another dlopen, they are waiting for us. So do not wait for ever.
  constexpr int kMostMilliseconds = 10'000;
  const NoCancellation uncancelled;
  loader_door.lock();
  for (int waited = 0; others_use_loader() && waited < kMostMilliseconds; ++waited) {
    loader_door.unlock();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    loader_door.lock();
  }
}

template <class Action>
void for_each_lock(Action act) {
  act(locks.strict);
  act(locks.initialisation);
  act(locks.mappings);
  act(locks.buffers);
  act(locks.vendor);
  for (Locks::Shard& shard : locks.blocks) act(shard.mutex);
  for (handle_table::FreeList& list : handle_table::free_lists) act(list);
}

void before_fork() {
  close_loader_door();
  for_each_lock([](auto& lock) { lock.lock(); });
}

void after_fork() {
  for_each_lock([](auto& lock) { lock.unlock(); });
  loader_door.unlock();
}

void after_fork_in_child() {
  ++forks;
  if (others_use_loader()) loader_users = own_loader_uses;
  after_fork();
}

// Not at the first call, which may race with a fork(). And handlers that the program registers
// later run outside ours, so they may call us.
[[gnu::constructor(101)]] void watch_forks() {
  pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

}  // namespace

constinit Locks locks{};

uint32_t fork_depth() { return forks; }

UsingLoader::UsingLoader() {
  const std::scoped_lock lock(loader_door);
  ++loader_users;
  ++own_loader_uses;
}

UsingLoader::~UsingLoader() {
  --own_loader_uses;
  --loader_users;
}

}  // namespace openaclnn
