// Compiles the files in vector/, one for each technique, for each instruction set.
//
// Highway includes this file again for each target, with that target's instructions enabled only
// between HWY_BEFORE_NAMESPACE and HWY_AFTER_NAMESPACE. Other headers must therefore be included
// above that point, and the files in vector/ include none themselves.
#include "cpu/kernels/vector.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "cpu/kernels/arithmetic.h"
#include "cpu/kernels/portable.h"
#include "cpu/kernels/targets.h"

#if defined(__x86_64__) || defined(__aarch64__)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/vector.cpp"
#include <hwy/foreach_target.h>
// The order of these two matters.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_EMU128 && HWY_TARGET != HWY_SCALAR

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Each of the others builds on these two.
#include "cpu/kernels/vector/load.inc"
#include "cpu/kernels/vector/rows.inc"
// These are independent.
#include "cpu/kernels/vector/accumulate.inc"
#include "cpu/kernels/vector/copy.inc"
#include "cpu/kernels/vector/deinterleave.inc"
#include "cpu/kernels/vector/gather.inc"
#include "cpu/kernels/vector/half.inc"
#include "cpu/kernels/vector/indices.inc"
#include "cpu/kernels/vector/interleave.inc"
#include "cpu/kernels/vector/locate.inc"
#include "cpu/kernels/vector/select.inc"
#include "cpu/kernels/vector/shuffle.inc"
#include "cpu/kernels/vector/transpose.inc"
// These use half.inc.
#include "cpu/kernels/vector/cast.inc"

// Gives `kernel` the rows that cannot be shuffled.
template <PatchKernel kernel>
void shuffle_or(const Patch& patch) {
  const int64_t done = shuffle_rows(patch);
  if (done == 0) return kernel(patch);
  if (done < patch.outer.extent) portable::copy_strided(patch.after(&Patch::outer, done));
}

void weave(const Weave& job) {
  if (interleave(job) || transpose(job)) return;
  if (is_element_size(job.size)) return portable::weave(job);
  for (std::byte* dst = job.dst; const std::byte* source : job.sources) {
    copy_rows({dst, source, {job.size, 1, 1}, {job.length, job.pitch, job.size}, 1});
    dst += job.size;
  }
}

void cross(const Crossing& job) {
  if (!transpose(job)) portable::cross(job);
}

void transpose_patch(const Patch& patch) {
  if (interleave(patch) || deinterleave(patch)) return;
  // With up to four channels, picking each out of whole vectors beats transposing.
  const bool few_channels = patch.inner.src_step > 0 && patch.inner.src_step <= 4 * patch.size;
  if (few_channels || !transpose(patch)) gather_rows(patch);
}

constexpr Kernels table(const char* name) {
  return {.name = name,
          .copy_rows = shuffle_or<copy_rows>,
          .fill_rows = shuffle_or<fill_rows>,
          .gather_rows = shuffle_or<gather_rows>,
          .transpose = transpose_patch,
          .weave = weave,
          .cross = cross,
          .find_cast = find_cast,
          .find_bounds = find_bounds,
          .select_updates = select_updates,
          .locate = locate,
          .accumulate_f16 = accumulate_f16,
          .finish_streaming = finish_streaming};
}

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

namespace openaclnn::cpu {
#if HWY_TARGET == HWY_AVX3
constinit const Kernels kAvx512Kernels = HWY_NAMESPACE::table("avx512");
#elif HWY_TARGET == HWY_AVX2
constinit const Kernels kAvx2Kernels = HWY_NAMESPACE::table("avx2");
#else
constinit const Kernels kNeonKernels = HWY_NAMESPACE::table("neon");
#endif
}  // namespace openaclnn::cpu

#endif  // A vector target.
#endif  // An architecture that has one.
