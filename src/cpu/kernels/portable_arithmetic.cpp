// The portable kernels that compute.
#include <algorithm>

#include "cpu/kernels/arithmetic.h"
#include "cpu/kernels/portable.h"

namespace openaclnn::cpu::portable {
namespace {

template <class From, class To>
void cast_row(const Row& job) {
  std::byte* __restrict dst = job.dst;
  const std::byte* __restrict src = job.src;
  const int64_t count = job.count;
  for (int64_t i = 0; i < count; ++i) store(cast<To>(load<From>(src, i)), dst, i);
}

// Only here does an unsigned result differ from its signed twin's: it holds floats up to 2^64.
template <class From>
void cast_row_to_uint64(const Row& job) {
  for (int64_t i = 0; i < job.count; ++i) {
    const double value = cast<double>(load<From>(job.src, i));
    const bool is_high = value >= 0x1p63 && value < 0x1p64;
    store(is_high ? static_cast<uint64_t>(value) : cast<uint64_t>(value), job.dst, i);
  }
}

// A 16-bit float goes by way of FLOAT.
template <class From, class To>
constexpr bool is_needed() {
  if (Half<From>) return std::same_as<To, float>;
  return !Half<To> || std::same_as<From, float>;
}

}  // namespace

RowKernel find_cast(DType from, DType to) {
  return with_type(from, [to]<class From>(From) {
    return with_type(to, []<class To>(To) -> RowKernel {
      if constexpr (std::same_as<To, uint64_t> && (std::floating_point<From> || IsComplex<From>)) {
        return cast_row_to_uint64<From>;
      } else if constexpr (is_needed<From, To>()) {
        return cast_row<From, Wrapping<To>>;
      }
      return nullptr;
    });
  });
}

Bounds find_bounds(Indices indices, int64_t count) {
  Bounds bounds = Bounds::none();
  for (int64_t i = 0; i < count; ++i) bounds.include({indices[i], indices[i]});
  return bounds;
}

}  // namespace openaclnn::cpu::portable
