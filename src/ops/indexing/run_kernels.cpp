#include "ops/indexing/run_kernels.h"

#include <functional>
#include <type_traits>

#include "cpu/dense/assign.h"
#include "cpu/kernels/arithmetic.h"
#include "cpu/kernels/move_bytes.h"

namespace openaclnn {
namespace {

using cpu::load;
using cpu::store;

template <class T>
constexpr int64_t kSize = sizeof(T);

template <class T>
void gather_run(std::byte* list, const std::byte* tensor, const IndexedRun& run) {
  if (run.is_row()) {
    return cpu::move_bytes(list + run.start.list * kSize<T>,
                           tensor + run.first_selected() * kSize<T>,
                           static_cast<size_t>(run.count * kSize<T>));
  }
  run.for_each([=](int64_t from, int64_t to) { store(load<T>(tensor, from), list, to); });
}

template <class T>
void assign_run(std::byte* tensor, const std::byte* list, const IndexedRun& run) {
  if (run.is_row()) {
    return cpu::move_bytes(tensor + run.first_selected() * kSize<T>,
                           list + run.start.list * kSize<T>,
                           static_cast<size_t>(run.count * kSize<T>));
  }
  run.for_each([=](int64_t to, int64_t from) { store(load<T>(list, from), tensor, to); });
}

template <class T, class Operation>
void combine_run(std::byte* __restrict tensor, const std::byte* __restrict list,
                 const IndexedRun& run) {
  using Wide = std::common_type_t<T, unsigned>;  // A narrow one would overflow as an int.
  const auto combine = [=](int64_t to, int64_t from) {
    const Wide before = load<T>(tensor, to);
    store(static_cast<T>(Operation{}(before, load<T>(list, from))), tensor, to);
  };
  if (!run.is_row()) return run.for_each(combine);
  const int64_t to = run.first_selected();
  const int64_t from = run.start.list;
  for (int64_t i = 0, count = run.count; i < count; ++i) combine(to + i, from + i);
}

// Integers wrap, so the unsigned ones serve for all.
template <class Operation, class Logic>
RunKernel find_combining(DType dtype) {
  if (dtype == ACL_BOOL) return combine_run<uint8_t, Logic>;
  if (dtype == ACL_FLOAT) return combine_run<float, Operation>;
  if (dtype == ACL_DOUBLE) return combine_run<double, Operation>;
  return cpu::with_size(size_of(dtype), []<class T>(T) -> RunKernel {
    if constexpr (std::integral<T>) return combine_run<T, Operation>;
    return nullptr;
  });
}

template <class From, DType kFrom, class To, DType kTo>
void cast_run(std::byte* to, const std::byte* from, const IndexedRun& run) {
  constexpr int64_t kWorthACall = 32;
  if (run.step.tensor == 1 && run.step.positions == 0 && run.count >= kWorthACall) {
    const int64_t first = run.first_selected();
    return cpu::cast_elements(from + first * kSize<From>, kFrom, to + first * kSize<To>, kTo,
                              run.count);
  }
  run.for_each([=](int64_t at, int64_t) { store(cpu::cast<To>(load<From>(from, at)), to, at); });
}

}  // namespace

RunKernel find_gather_kernel(int64_t size) {
  return cpu::with_size(size, []<class T>(T) -> RunKernel { return gather_run<T>; });
}

RunKernel find_scatter_kernel(DType dtype, Combine combine) {
  if (combine == Combine::add) return find_combining<std::plus<>, std::logical_or<>>(dtype);
  if (combine == Combine::multiply)
    return find_combining<std::multiplies<>, std::logical_and<>>(dtype);
  return cpu::with_size(size_of(dtype), []<class T>(T) -> RunKernel { return assign_run<T>; });
}

RunKernel find_widening_kernel(DType half) {
  return half == ACL_FLOAT16 ? cast_run<Float16, ACL_FLOAT16, float, ACL_FLOAT>
                             : cast_run<BFloat16, ACL_BF16, float, ACL_FLOAT>;
}

RunKernel find_narrowing_kernel(DType half) {
  return half == ACL_FLOAT16 ? cast_run<float, ACL_FLOAT, Float16, ACL_FLOAT16>
                             : cast_run<float, ACL_FLOAT, BFloat16, ACL_BF16>;
}

}  // namespace openaclnn
