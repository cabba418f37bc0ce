// Chooses among the instruction sets. Highway's own dispatch is in its shared library, which the
// installed openaclnn must not need.
#include "cpu/kernels/kernels.h"

#include <array>
#include <atomic>

#include "core/lazy.h"
#include "cpu/kernels/portable.h"
#include "cpu/kernels/vector.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace openaclnn::cpu {
namespace {

struct Supported {
  Supported() {
#if defined(__x86_64__)
    // All that Highway lets the compiler use for each target.
    __builtin_cpu_init();
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    __get_cpuid(1, &eax, &ebx, &ecx, &edx);
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                      __builtin_cpu_supports("fma") && (ecx & bit_F16C) != 0;
    if (avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq")) {
      list[count++] = &kAvx512Kernels;
    }
    if (avx2) list[count++] = &kAvx2Kernels;
#elif defined(__aarch64__)
    list[count++] = &kNeonKernels;
#endif
    list[count++] = &portable::kKernels;
  }

  std::array<const Kernels*, 3> list{};
  size_t count = 0;
};

constinit std::atomic<const Kernels*> selected{nullptr};

[[gnu::cold, gnu::noinline]] const Kernels& select_best() {
  const Kernels* unset = nullptr;
  selected.compare_exchange_strong(unset, supported_kernels().front());
  return *selected;
}

}  // namespace

std::span<const Kernels* const> supported_kernels() {
  const Supported& supported = lazy<Supported>();
  return {supported.list.data(), supported.count};
}

const Kernels& current_kernels() {
  const Kernels* kernels = selected.load(std::memory_order_relaxed);
  return kernels != nullptr ? *kernels : select_best();
}

Status select_kernels(std::string_view name) {
  Text names;
  for (const Kernels* kernels : supported_kernels()) {
    if (name == kernels->name) {
      selected.store(kernels, std::memory_order_relaxed);
      return kOk;
    }
    names.format("{}{}", names.empty() ? "" : ", ", kernels->name);
  }
  return fail(ACL_ERROR_INVALID_PARAM, "name is \"{}\", but must be one of {}", name, names.view());
}

}  // namespace openaclnn::cpu
