#include "cpu/engine/pool.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "core/allocation.h"
#include "core/settings.h"
#include "cpu/engine/float_mode.h"

namespace openaclnn::cpu {
namespace {

// Waking a sleeping thread takes about this long, so spinning for longer cannot gain much.
constexpr std::chrono::microseconds kSpinTime{50};

// Spins until `done`, or returns false after kSpinTime.
template <class Done>
bool spin_until(Done done) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  for (uint32_t turn = 1; !done(); ++turn) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
    if (turn % 32 == 0 && std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

class Pool {
 public:
  // False, with nothing done, if another thread is using the pool.
  bool try_run(int64_t count, int64_t threads, const FunctionRef<void(int64_t)>& task) {
    if (in_use_.load(std::memory_order_relaxed) || in_use_.exchange(true)) return false;
    start_workers(threads - 1);
    task_ = &task;
    seats_ = std::min(threads, workers_ + 1);
    for (int64_t seat = 0; seat < seats_; ++seat) {
      ranges_[static_cast<size_t>(seat)].next.store(count * seat / seats_,
                                                    std::memory_order_relaxed);
      ranges_[static_cast<size_t>(seat)].end = count * (seat + 1) / seats_;
    }
    next_seat_.store(1, std::memory_order_relaxed);
    door_.store(kOpen, std::memory_order_release);
    wake(seats_ - 1);

    work(0);

    // Only workers that came in are waited for. One that is still waking finds the door shut.
    door_.fetch_and(~kOpen);
    while (!spin_until([&] { return door_.load(std::memory_order_acquire) == 0; })) {
      std::this_thread::yield();
    }
    in_use_.store(false, std::memory_order_release);
    return true;
  }

  // Ends the workers for good; later callers work alone.
  void stop() {
    // During exit() another thread may be in a call. Its workers then end with the process.
    if (in_use_.exchange(true)) return;
    stopping_ = true;
    wake(workers_);
    for (int64_t i = 0; i < workers_; ++i) pthread_join(threads_[static_cast<size_t>(i)], nullptr);
  }

 private:
  // `door_` is this bit, plus the number of workers inside.
  static constexpr uint32_t kOpen = 1U << 31;

  // Each seat starts on tasks of its own, so that a repeated call finds its data in the same
  // core's cache, and then helps the others.
  struct alignas(64) Range {
    std::atomic<int64_t> next;
    int64_t end;
  };

  void work(int64_t seat) {
    for (int64_t turn = 0; turn < seats_; ++turn) {
      Range& range = ranges_[static_cast<size_t>((seat + turn) % seats_)];
      while (range.next.load(std::memory_order_relaxed) < range.end) {
        const int64_t index = range.next.fetch_add(1, std::memory_order_relaxed);
        if (index < range.end) (*task_)(index);
      }
    }
  }

  void wake(int64_t wanted) {
    ++round_;
    if (sleepers_ == 0) return;
    const std::scoped_lock lock(mutex_);
    if (wanted >= workers_) return wakeup_.notify_all();
    for (int64_t awake = workers_ - sleepers_; awake < wanted; ++awake) wakeup_.notify_one();
  }

  bool enter() {
    uint32_t door = door_.load(std::memory_order_relaxed);
    while ((door & kOpen) != 0) {
      if (door_.compare_exchange_weak(door, door + 1, std::memory_order_acquire)) return true;
    }
    return false;
  }

  void serve() {
    const DefaultFloatMode mode;
    bool needed = true;
    for (uint64_t seen = 0;;) {
      const auto called = [&] { return round_ != seen; };
      // A worker that found no seat is one too many, and goes straight to sleep.
      if (!needed || !spin_until(called)) {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        wakeup_.wait(lock, called);
        --sleepers_;
      }
      seen = round_;
      if (stopping_) return;
      if (!enter()) continue;
      const int64_t seat = next_seat_.fetch_add(1, std::memory_order_relaxed);
      needed = seat < seats_;
      if (needed) work(seat);
      door_.fetch_sub(1, std::memory_order_release);
    }
  }

  void start_workers(int64_t wanted);

  std::atomic<bool> in_use_{false};
  int64_t workers_ = 0;
  std::array<pthread_t, kMaxThreads> threads_;

  alignas(64) std::atomic<uint64_t> round_{0};
  std::atomic<uint32_t> door_{0};
  std::atomic<int64_t> next_seat_{0};
  std::atomic<bool> stopping_{false};
  const FunctionRef<void(int64_t)>* task_ = nullptr;
  int64_t seats_ = 0;

  alignas(64) std::atomic<int64_t> sleepers_{0};
  std::mutex mutex_;
  std::condition_variable wakeup_;

  std::array<Range, kMaxThreads> ranges_;
};

void Pool::start_workers(int64_t wanted) {
  if (workers_ >= wanted) return;
  // Signals are for the program's own threads. A new thread inherits this mask.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&all, fault);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const auto main = [](void* pool) -> void* {
    pthread_setname_np(pthread_self(), "openaclnn");
    static_cast<Pool*>(pool)->serve();
    return nullptr;
  };
  while (workers_ < wanted &&
         pthread_create(&threads_[static_cast<size_t>(workers_)], nullptr, main, this) == 0) {
    ++workers_;
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Pool& pool() {
  static Immortal<Pool> instance;
  return *instance;
}

// Registers what must happen to the pool at fork() and when the library goes away.
bool prepare_pool() {
  // A child has none of the workers, and one of them may have held the mutex: it starts afresh.
  static const bool kPrepared = pthread_atfork(nullptr, nullptr, [] { new (&pool()) Pool; }) == 0 &&
                                std::atexit([] { pool().stop(); }) == 0;
  return kPrepared;
}

}  // namespace

void run_tasks(int64_t count, int64_t threads, FunctionRef<void(int64_t)> task) {
  threads = std::min(threads, count);
  if (threads > 1 && prepare_pool() && pool().try_run(count, threads, task)) return;
  for (int64_t index = 0; index < count; ++index) task(index);
}

}  // namespace openaclnn::cpu
