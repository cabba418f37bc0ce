#include "cpu/engine/pool.h"

#include <pthread.h>
#include <semaphore.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include "core/cancellation.h"
#include "core/settings.h"
#include "core/thread_starter.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/tile_buffer.h"

namespace openaclnn::cpu {
namespace {

using Clock = std::chrono::steady_clock;

// Waking a sleeping thread takes about this long, so spinning for longer cannot gain much.
constexpr std::chrono::microseconds kSpinTime{50};

// Spins until `done`, or returns false after about kSpinTime.
template <class Done>
bool idle_until(Done done) {
  constexpr uint32_t kTurnsPerLook = 64;  // At the clock, which most waits are too short to need.
  Clock::time_point deadline;
  for (uint32_t turn = 1; !done(); ++turn) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
    if (turn % kTurnsPerLook != 0) continue;
    const auto now = Clock::now();
    if (turn == kTurnsPerLook) deadline = now + kSpinTime;
    if (now > deadline) return false;
    std::this_thread::yield();  // The thread that we wait for may need this very core.
  }
  return true;
}

enum class State : uint8_t { idle, offered, working, dismissed };

// All that a thread needs for a job, in one pair of cache lines. It starts on tasks of its own,
// so that a repeated call finds its data in the same core's cache, and then helps the others.
struct alignas(128) Seat {
  bool is_drained() const { return taken.load(std::memory_order_relaxed) >= count; }

  std::atomic<State> state;
  uint16_t seats_to_visit;
  std::atomic<int32_t> taken;
  int32_t count;
  int32_t first;
  InlineTask task;
};
static_assert(sizeof(Seat) == 128);

class Pool;

struct Worker {
  Pool* pool;
  pthread_t thread;
  sem_t alarm;
  std::atomic<bool> asleep;  // Whoever clears it, other than the worker, rings the alarm.
};

// Seat 0 is the caller's, and seat i is always that of worker i.
class Pool {
 public:
  Pool() noexcept = default;

  void run(const Job& job, size_t threads, FunctionRef<void()> alone) {
    if (in_use_.load(std::memory_order_relaxed) || in_use_.exchange(true)) return alone();
    const bool worthwhile = job.worth_waking || (hired_ > 0 && !workers_[1].asleep) || in_a_burst();
    if (worthwhile) share_out(job, threads);
    in_use_.store(false, std::memory_order_release);
    if (worthwhile) return;
    alone();
    small_job_ended_.store(Clock::now(), std::memory_order_relaxed);
  }

  // Ends the workers. Tells whether it did: not if another thread is in a call.
  bool close() {
    if (in_use_.exchange(true)) return false;
    const NoCancellation uncancelled;
    signal(hired_ + 1, State::dismissed);
    for (; hired_ > 0; --hired_) pthread_join(workers_[hired_].thread, nullptr);
    return true;
  }

  // Callers work alone from close() until this. A child of fork() starts here too: it has none of
  // the workers, and no other caller.
  void open() {
    hired_ = 0;
    sleepers_ = 0;
    in_use_.store(false, std::memory_order_release);
  }

 private:
  // Whether small jobs follow each other so closely that workers would stay awake between them.
  // Two in a row may be the passes of a single call.
  bool in_a_burst() {
    const bool close = Clock::now() - small_job_ended_.load(std::memory_order_relaxed) < kSpinTime;
    return std::exchange(last_was_close_, close) && close;
  }

  void share_out(const Job& job, size_t threads) {
    if (hired_ + 1 < threads) hire(threads - 1);
    const size_t seats = std::min(threads, hired_ + 1);
    const auto count = static_cast<size_t>(job.count);
    for (size_t i = 0; i < seats; ++i) {
      Seat& seat = seats_[i];
      seat.task = job.task;
      // With one task each, a worker would only be late from looking for more.
      seat.seats_to_visit = static_cast<uint16_t>(i > 0 && count == seats ? 0 : seats);
      const auto begin = static_cast<int32_t>(count * i / seats);
      const auto end = static_cast<int32_t>(count * (i + 1) / seats);
      seat.taken.store(0, std::memory_order_relaxed);
      seat.count = end - begin;
      seat.first = begin;
    }
    signal(seats, State::offered);
    work(0);
    for (size_t i = 1; i < seats; ++i) withdraw_or_await(seats_[i].state);
  }

  void signal(size_t seats, State state) {
    for (size_t i = 1; i < seats; ++i) seats_[i].state.store(state, std::memory_order_release);
    // As a write, this comes either after a sleeper's own, or before that sleeper's last look.
    if (sleepers_.fetch_add(0) == 0) return;
    for (size_t i = 1; i < seats; ++i) {
      if (workers_[i].asleep.exchange(false)) sem_post(&workers_[i].alarm);
    }
  }

  // Only a worker that has started is waited for. One that is still waking finds no offer.
  static void withdraw_or_await(std::atomic<State>& state) {
    State seen = state.load(std::memory_order_acquire);
    if (seen == State::offered) state.compare_exchange_strong(seen, State::idle);
    while (!idle_until([&] { return state.load(std::memory_order_acquire) == State::idle; })) {
    }
  }

  void work(size_t own) {
    const InlineTask& task = seats_[own].task;
    const auto drain = [&](Seat& seat) {
      while (!seat.is_drained()) {
        const int32_t turn = seat.taken.fetch_add(1, std::memory_order_relaxed);
        if (turn < seat.count) task(seat.first + turn);
      }
    };
    drain(seats_[own]);
    const size_t seats = seats_[own].seats_to_visit;
    for (size_t turn = 1; turn < seats; ++turn) drain(seats_[(own + turn) % seats]);
  }

  void sleep(Worker& worker, const std::atomic<State>& state) {
    worker.asleep = true;
    ++sleepers_;
    // Sleep if nothing has been offered. If the caller has seen the flag all the same, take its
    // ring.
    if (state == State::idle || !worker.asleep.exchange(false)) {
      while (sem_wait(&worker.alarm) != 0) {
      }
    }
    --sleepers_;
  }

  void serve(Worker& worker) {
    TileMemory tile_memory;
    if (!tile_memory.attach()) return;  // The caller does the tasks that nobody takes.
    const DefaultFloatMode mode;
    const auto own = static_cast<size_t>(&worker - workers_.data());
    Seat& seat = seats_[own];
    for (;;) {
      if (!idle_until([&] { return seat.state.load(std::memory_order_relaxed) != State::idle; })) {
        sleep(worker, seat.state);
        continue;
      }
      // The seat's second line arrives while the first is claimed.
      __builtin_prefetch(reinterpret_cast<const std::byte*>(&seat + 1) - 1);
      State seen = State::offered;
      if (seat.state.compare_exchange_strong(seen, State::working)) {
        work(own);
        seat.state.store(State::idle, std::memory_order_release);
      } else if (seen == State::dismissed) {
        return;
      }
    }
  }

  [[gnu::cold]] void hire(size_t wanted);

  std::array<Seat, kMaxThreads> seats_{};
  std::array<Worker, kMaxThreads> workers_{};
  std::atomic<bool> in_use_{false};
  std::atomic<int32_t> sleepers_{0};
  size_t hired_ = 0;
  bool last_was_close_ = false;
  std::atomic<Clock::time_point> small_job_ended_;
};

void Pool::hire(size_t wanted) {
  const auto main = [](void* argument) -> void* {
    auto& worker = *static_cast<Worker*>(argument);
    worker.pool->serve(worker);
    return nullptr;
  };
  const ThreadStarter starter;
  for (; hired_ < wanted; ++hired_) {
    seats_[hired_ + 1].state = State::idle;
    Worker& worker = workers_[hired_ + 1];
    worker.pool = this;
    worker.asleep = false;
    sem_init(&worker.alarm, 0, 0);
    if (!starter.start(worker.thread, main, &worker)) break;
  }
}

constinit Pool pool{};

// Workers take no signals and would keep the process alive after pthread_exit in main. So they end
// with the last of the clients: the threads that have used them, and the one that loaded us.
constinit std::atomic<int64_t> clients{0};
constinit pthread_key_t client_key{};
constinit std::atomic<bool> takes_clients{false};

bool become_client() {
  if (!takes_clients.load(std::memory_order_acquire)) return false;
  if (pthread_getspecific(client_key) != nullptr) return true;
  if (pthread_setspecific(client_key, &pool) != 0) return false;
  ++clients;
  return true;
}

void end_client(void* /*pool*/) {
  if (--clients == 0 && pool.close()) pool.open();
}

void restart_in_child() {
  clients = takes_clients && pthread_getspecific(client_key) != nullptr ? 1 : 0;
  pool.open();
}

// If another thread is in a call during exit(), the workers end with the process.
void shut_down() {
  takes_clients = false;
  pool.close();
  pthread_key_delete(client_key);  // Our code may be about to be unloaded.
}

// A call that comes before this works alone.
[[gnu::constructor(101)]] void prepare_pool() {
  takes_clients = pthread_key_create(&client_key, end_client) == 0 &&
                  pthread_atfork(nullptr, nullptr, restart_in_child) == 0 &&
                  std::atexit(shut_down) == 0;
  become_client();
}

}  // namespace

void run_job(const Job& job, int64_t threads, FunctionRef<void()> alone) {
  threads = std::min(threads, job.count);
  if (threads <= 1 || !become_client()) return alone();
  pool.run(job, static_cast<size_t>(threads), alone);
}

}  // namespace openaclnn::cpu
