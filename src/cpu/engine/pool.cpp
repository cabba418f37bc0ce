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
#include <utility>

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

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): threads keep to their own cache lines.
class Pool {
 public:
  // False, with nothing done, if another thread is using the pool or the job is not worth it.
  bool try_run(const Job& job, int64_t threads) {
    if (in_use_.load(std::memory_order_relaxed) || in_use_.exchange(true)) return false;
    const bool worthwhile = job.worth_waking || sleepers_ < workers_ || is_in_a_burst();
    if (worthwhile) run(job, threads);
    in_use_.store(false, std::memory_order_release);
    return worthwhile;
  }

  // Ends the workers for good; later callers work alone.
  void stop() {
    // During exit() another thread may be in a call. Its workers then end with the process.
    if (in_use_.exchange(true)) return;
    stopping_ = true;
    door_ = Door{++round_, 0, 0};
    {
      const std::scoped_lock lock(mutex_);
      wakeup_.notify_all();
    }
    for (int64_t i = 0; i < workers_; ++i) pthread_join(threads_[static_cast<size_t>(i)], nullptr);
  }

 private:
  // One word, so that a worker learns of a job and takes a seat in a single exchange with the
  // caller's cache.
  struct alignas(8) Door {
    uint32_t round;
    uint16_t next_seat;  // Counts down; 0 means that the door is shut. The caller has seat 0.
    uint16_t inside;
  };

  // Each seat starts on tasks of its own, so that a repeated call finds its data in the same
  // core's cache, and then helps the others.
  struct alignas(64) Range {
    std::atomic<int64_t> next;
    int64_t end;
    // The same for all, repeated so that a worker fetches one cache line.
    int64_t seats;
    FunctionRef<void(int64_t)> task;
  };

  // Whether the previous small job came so lately that workers would stay awake between them.
  bool is_in_a_burst() {
    const auto now = std::chrono::steady_clock::now();
    return now - std::exchange(last_small_job_, now) < 2 * kSpinTime;
  }

  void run(const Job& job, int64_t threads) {
    start_workers(threads - 1);
    const int64_t seats = std::min(threads, workers_ + 1);
    for (int64_t seat = 0; seat < seats; ++seat) {
      Range& range = ranges_[static_cast<size_t>(seat)];
      range.next.store(job.count * seat / seats, std::memory_order_relaxed);
      range.end = job.count * (seat + 1) / seats;
      range.seats = seats;
      range.task = job.task;
    }
    open(seats - 1);
    work(0);

    // Only workers that came in are waited for. One that is still waking finds the door shut.
    Door door = door_.load(std::memory_order_relaxed);
    while (!door_.compare_exchange_weak(door, {door.round, 0, door.inside})) {
    }
    while (!spin_until([&] { return door_.load(std::memory_order_acquire).inside == 0; })) {
      std::this_thread::yield();
    }
  }

  void open(int64_t seats) {
    door_ = Door{++round_, static_cast<uint16_t>(seats), 0};
    if (sleepers_ == 0) return;
    const std::scoped_lock lock(mutex_);
    if (seats >= workers_) return wakeup_.notify_all();
    for (int64_t awake = workers_ - sleepers_; awake < seats; ++awake) wakeup_.notify_one();
  }

  void work(int64_t seat) {
    const Range& own = ranges_[static_cast<size_t>(seat)];
    const int64_t seats = own.seats;
    const auto task = own.task;
    for (int64_t turn = 0; turn < seats; ++turn) {
      Range& range = ranges_[static_cast<size_t>((seat + turn) % seats)];
      while (range.next.load(std::memory_order_relaxed) < range.end) {
        const int64_t index = range.next.fetch_add(1, std::memory_order_relaxed);
        if (index < range.end) task(index);
      }
    }
  }

  // The seat, or 0 if none is left.
  int64_t enter(Door door) {
    while (door.next_seat != 0 && !door_.compare_exchange_weak(
                                      door, {door.round, static_cast<uint16_t>(door.next_seat - 1),
                                             static_cast<uint16_t>(door.inside + 1)})) {
    }
    return door.next_seat;
  }

  void leave() {
    Door door = door_.load(std::memory_order_relaxed);
    while (!door_.compare_exchange_weak(
        door, {door.round, door.next_seat, static_cast<uint16_t>(door.inside - 1)})) {
    }
  }

  void serve() {
    const DefaultFloatMode mode;
    int misses = 0;
    for (uint32_t seen = 0;;) {
      Door door{};
      const auto called = [&] { return (door = door_.load()).round != seen; };
      // A worker that keeps finding no seat is one too many, and stops spinning.
      if (misses > 4 || !spin_until(called)) {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        wakeup_.wait(lock, called);
        --sleepers_;
        misses = 0;
      }
      seen = door.round;
      if (stopping_) return;
      const int64_t seat = enter(door);
      misses = seat == 0 ? misses + 1 : 0;
      if (seat == 0) continue;
      work(seat);
      leave();
    }
  }

  void start_workers(int64_t wanted);

  std::atomic<bool> in_use_{false};
  int64_t workers_ = 0;
  uint32_t round_ = 0;
  std::chrono::steady_clock::time_point last_small_job_;
  std::array<pthread_t, kMaxThreads> threads_;

  alignas(64) std::atomic<Door> door_{};

  alignas(64) std::atomic<int64_t> sleepers_{0};
  std::atomic<bool> stopping_{false};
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

bool try_run_in_pool(const Job& job, int64_t threads) {
  threads = std::min(threads, job.count);
  return threads > 1 && prepare_pool() && pool().try_run(job, threads);
}

}  // namespace openaclnn::cpu
