// How strict mode's time grows with the queued work. Each row is fitted over a hundredfold range.
#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "calls.h"

namespace {

void check(int32_t status) {
  if (status == 0) return;
  std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
  std::exit(1);
}

char* allocate(int64_t size) {
  void* block = nullptr;
  check(aclrtMalloc(&block, static_cast<size_t>(size), ACL_MEM_MALLOC_HUGE_FIRST));
  return static_cast<char*>(block);
}

// A stream, with a workspace and an event of its own.
class Worker {
 public:
  Worker() {
    check(aclrtCreateStream(&stream));
    check(aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC));
  }

  // Zeroes `count` bytes that lie `stride` apart.
  void zero(char* data, int64_t count, int64_t stride = 1) const {
    aclTensor* view =
        aclCreateTensor(&count, 1, ACL_INT8, &stride, 0, ACL_FORMAT_ND, nullptr, 0, data);
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    check(aclnnInplaceZeroGetWorkspaceSize(view, &size, &executor));
    check(aclnnInplaceZero(workspace_, size, executor, stream));
    check(aclDestroyTensor(view));
  }

  void copy(void* to, const void* from, size_t size) const {
    check(aclrtMemcpyAsync(to, size, from, size, ACL_MEMCPY_DEFAULT, stream));
  }

  void hand_over_to(const Worker& next) const {
    check(aclrtRecordEvent(event, stream));
    check(aclrtStreamWaitEvent(next.stream, event));
  }

  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;

 private:
  char* workspace_ = allocate(1024);
};

void uploads_and_launches(int64_t n) {
  const Worker worker;
  void* pinned = nullptr;
  check(aclrtMallocHost(&pinned, 64));
  char* const data = allocate(64 * n);
  for (int64_t i = 0; i < n; ++i) {
    worker.copy(data + 64 * i, pinned, 64);
    worker.zero(data + 64 * i, 64);
  }
  check(aclrtSynchronizeStream(worker.stream));
  check(aclrtFreeHost(pinned));
}

void launches_on_one_tensor(int64_t n) {
  const Worker worker;
  char* const data = allocate(64);
  for (int64_t i = 0; i < n; ++i) worker.zero(data, 64);
}

// Its ranges overlap but are never the same, as in a framework's pool.
void ping_pong(int64_t n) {
  const Worker workers[2];
  char* const data = allocate(2 * n);
  for (int64_t i = 0; i < n; ++i) {
    workers[i % 2].zero(data + i, 2, n - i % 7);
    workers[i % 2].hand_over_to(workers[1 - i % 2]);
  }
}

void chain_of_streams(int64_t n) {
  const std::vector<Worker> workers(static_cast<size_t>(n + 1));
  char* const data = allocate(128);
  for (size_t i = 0; i + 1 < workers.size(); ++i) {
    workers[i].copy(data, data + 64, 64);
    workers[i].zero(data, 64);
    workers[i].hand_over_to(workers[i + 1]);
  }
  check(aclrtSynchronizeStream(workers.back().stream));
}

void frees_with_work_pending(int64_t n) {
  const Worker worker;
  for (int64_t i = 0; i < n; ++i) {
    worker.zero(allocate(64), 64);
    check(aclrtFree(allocate(64)));
  }
}

template <int kStreams>
void columns(int64_t n) {
  const Worker workers[kStreams];
  char* const data = allocate(4 * n);
  for (int64_t i = 0; i < n; ++i) workers[i % kStreams].zero(data + i, 4, n);
}

void waits_before_their_records(int64_t n) {
  const Worker consumer;
  const Worker producer;
  char* const data = allocate(n);
  std::vector<aclrtEvent> events(static_cast<size_t>(n));
  for (aclrtEvent& event : events) {
    check(aclrtCreateEventWithFlag(&event, ACL_EVENT_EXTERNAL));
    check(aclrtStreamWaitEvent(consumer.stream, event));
    consumer.zero(data + (&event - events.data()), 1);
  }
  for (aclrtEvent& event : events) {
    producer.zero(data + (&event - events.data()), 1);
    check(aclrtRecordEvent(event, producer.stream));
  }
}

// The reset runs the work that is left, and takes all else with it.
template <void (*queue_work)(int64_t)>
void strict(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    check(aclrtSetDevice(0));
    queue_work(state.range());
    check(aclrtResetDevice(0));
  }
  state.SetComplexityN(state.range());
}

void sizes(benchmark::internal::Benchmark* row) {
  row->RangeMultiplier(10)->Range(100, 10'000)->Unit(benchmark::kMillisecond);
  row->Iterations(3)->Complexity();
}

BENCHMARK(strict<uploads_and_launches>)->Apply(sizes);
BENCHMARK(strict<launches_on_one_tensor>)->Apply(sizes);
BENCHMARK(strict<ping_pong>)->Apply(sizes);
BENCHMARK(strict<chain_of_streams>)->Apply(sizes);
BENCHMARK(strict<frees_with_work_pending>)->Apply(sizes);
BENCHMARK(strict<columns<1>>)->Apply(sizes);
BENCHMARK(strict<columns<2>>)->Apply(sizes);
BENCHMARK(strict<waits_before_their_records>)->Apply(sizes);

}  // namespace
