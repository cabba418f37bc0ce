// The fixed cost of a call, and the cost of each tensor of a list.
#include <benchmark/benchmark.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <vector>

#include "calls.h"

namespace {

constexpr int64_t kLength = 16;

using Tensor = std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)>;
using List = std::unique_ptr<aclTensorList, decltype(&aclDestroyTensorList)>;

Tensor owned(aclTensor* tensor) { return {tensor, aclDestroyTensor}; }

// The rows of a matrix of floats, kLength wide.
class Rows {
 public:
  explicit Rows(int64_t count) : count_(count), data_(static_cast<size_t>(count * kLength)) {}

  List list() {
    std::vector<const aclTensor*> members;
    members.reserve(static_cast<size_t>(count_));
    for (int64_t row = 0; row < count_; ++row) {
      members.push_back(bench::vector_of(data_.data() + row * kLength, kLength));
    }
    return {aclCreateTensorList(members.data(), members.size()), aclDestroyTensorList};
  }

  Tensor matrix() {
    const int64_t shape[] = {count_, kLength};
    return owned(
        aclCreateTensor(shape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape, 2, data_.data()));
  }

 private:
  int64_t count_;
  std::vector<float> data_;
};

template <class Call>
void measure(benchmark::State& state, Call call) {
  while (state.KeepRunning()) {
    if (call() != ACLNN_SUCCESS) return state.SkipWithError(aclGetRecentErrMsg());
  }
}

template <class Call>
void measure_per_tensor(benchmark::State& state, Call call) {
  measure(state, call);
  state.counters["per_tensor"] = {
      static_cast<double>(state.range()),
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void list_lengths(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(1)->Arg(1'000)->Arg(100'000)->UseRealTime();
}

void whole_tiny_call(benchmark::State& state) { measure(state, bench::whole_tiny_call); }
BENCHMARK(whole_tiny_call);

void create_and_destroy_tensor(benchmark::State& state) {
  measure(state, [] { return aclDestroyTensor(bench::vector_of(nullptr, kLength)); });
}
BENCHMARK(create_and_destroy_tensor)->ThreadPerCpu()->Threads(1);

void repeated_launch(benchmark::State& state) {
  Rows from(1), to(1);
  const List x = from.list(), out = to.list();
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  aclnnForeachCopyGetWorkspaceSize(x.get(), out.get(), &workspace_size, &executor);
  aclSetAclOpExecutorRepeatable(executor);
  measure(state, [&] { return aclnnForeachCopy(nullptr, 0, executor, nullptr); });
  aclDestroyAclOpExecutor(executor);
}
BENCHMARK(repeated_launch);

void zero(benchmark::State& state) {
  Rows rows(1);
  const Tensor self = rows.matrix();
  measure(state, [&] { return bench::zero(self.get()); });
}
BENCHMARK(zero)->ThreadPerCpu()->Threads(1);

void put(benchmark::State& state) {
  Rows to(1), from(1);
  std::vector<int64_t> positions(kLength);
  std::iota(positions.rbegin(), positions.rend(), 0);
  const Tensor self = to.matrix(), source = from.matrix();
  const Tensor index = owned(bench::vector_of(positions.data(), kLength, ACL_INT64));
  measure(state, [&] { return bench::put(self.get(), index.get(), source.get(), false); });
}
BENCHMARK(put);

void copy(benchmark::State& state) {
  Rows from(state.range()), to(state.range());
  const List x = from.list(), out = to.list();
  measure_per_tensor(state, [&] { return bench::copy(x.get(), out.get()); });
}
BENCHMARK(copy)->Apply(list_lengths);

void copy_with_descriptors(benchmark::State& state) {
  Rows from(state.range()), to(state.range());
  measure_per_tensor(state, [&] { return bench::copy(from.list().get(), to.list().get()); });
}
BENCHMARK(copy_with_descriptors)->Apply(list_lengths);

void sub_in_place(benchmark::State& state) {
  Rows rows(state.range());
  float value = 1.5F;
  const List x = rows.list();
  const Tensor scalar = owned(bench::vector_of(&value, 1));
  measure_per_tensor(state, [&] { return bench::sub(x.get(), scalar.get(), x.get()); });
}
BENCHMARK(sub_in_place)->Apply(list_lengths);

void stack(benchmark::State& state) {
  Rows from(state.range()), to(state.range());
  const List tensors = from.list();
  const Tensor out = to.matrix();
  measure_per_tensor(state, [&] { return bench::stack(tensors.get(), 0, out.get()); });
}
BENCHMARK(stack)->Apply(list_lengths);

}  // namespace
