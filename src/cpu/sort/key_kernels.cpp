#include "cpu/maths/prelude.h"
#include "cpu/sort/keys.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sort/key_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace openaclnn::cpu::HWY_NAMESPACE {
namespace {

enum class Encoding : uint8_t { boolean, integer, floating };

// A key is worked out in as few bits as it needs, so that a vector holds many.
template <Encoding kEncoding, class Bits, class Key = Bits>
struct Coder {
  explicit Coder(const SortKeys::Coding& coding)
      : infinity(static_cast<Key>(coding.infinity)),
        nan(static_cast<Key>(coding.nan)),
        inverted(static_cast<Key>(coding.inverted)) {}

  HWY_INLINE Key key_of(Bits bits) const {
    Key key = bits;  // NOLINT(bugprone-signed-char-misuse): INT8 is a number.
    if constexpr (kEncoding == Encoding::boolean) key = bits != 0;
    if constexpr (kEncoding == Encoding::floating) {
      const auto magnitude = static_cast<Key>(bits & std::numeric_limits<Key>::max());
      const auto sign = static_cast<Key>(bits >> std::numeric_limits<Key>::digits);
      const auto number = static_cast<Key>((magnitude ^ sign) - sign);
      key = magnitude > infinity ? nan : number;
    }
    return static_cast<Key>(key ^ inverted);
  }

  static void make(const std::byte* HWY_RESTRICT elements, int64_t count,
                   const SortKeys::Coding& coding, int64_t* HWY_RESTRICT keys) {
    const Coder coder(coding);
    for (int64_t i = 0; i < count; ++i) keys[i] = coder.key_of(load<Bits>(elements, i));
  }

  static int64_t least(const std::byte* elements, int64_t count, const SortKeys::Coding& coding) {
    const Coder coder(coding);
    Key found = std::numeric_limits<Key>::max();
    for (int64_t i = 0; i < count; ++i) {
      const Key key = coder.key_of(load<Bits>(elements, i));
      found = key < found ? key : found;
    }
    return found;
  }

  static constexpr SortKeys::Kernels kKernels = {make, least};

  Key infinity;
  Key nan;
  Key inverted;
};

// The compiler vectorises these by itself.
template <bool kVectors>
constexpr auto kCoders = [] {
  std::array<SortKeys::Kernels, ACL_BF16 + 1> kernels{};
  kernels[ACL_BOOL] = Coder<Encoding::boolean, uint8_t, int16_t>::kKernels;
  kernels[ACL_UINT8] = Coder<Encoding::integer, uint8_t, int16_t>::kKernels;
  kernels[ACL_INT8] = Coder<Encoding::integer, int8_t, int16_t>::kKernels;
  kernels[ACL_INT16] = Coder<Encoding::integer, int16_t>::kKernels;
  kernels[ACL_INT32] = Coder<Encoding::integer, int32_t>::kKernels;
  kernels[ACL_INT64] = Coder<Encoding::integer, int64_t>::kKernels;
  kernels[ACL_FLOAT16] = kernels[ACL_BF16] = Coder<Encoding::floating, int16_t>::kKernels;
  kernels[ACL_FLOAT] = Coder<Encoding::floating, int32_t>::kKernels;
  kernels[ACL_DOUBLE] = Coder<Encoding::floating, int64_t>::kKernels;
  return kernels;
}();

}  // namespace
}  // namespace openaclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace openaclnn::cpu {
namespace {

constinit const ByTarget<std::array<SortKeys::Kernels, ACL_BF16 + 1>> kKeyKernels =
    OPENACLNN_FOR_EACH_TARGET(kCoders);

int64_t bits_of_infinity(DType dtype) {
  if (dtype == ACL_FLOAT16) return 0x7C00;
  if (dtype == ACL_BF16) return 0x7F80;
  return dtype == ACL_FLOAT ? 0x7F800000 : 0x7FF0000000000000;
}

}  // namespace

SortKeys::SortKeys(DType dtype, SortOrder order)
    : kernels_(kKeyKernels.current()[dtype]),
      element_size_(size_of(dtype)),
      has_nan_(is_float(dtype)) {
  const int64_t infinity = bits_of_infinity(dtype);
  coding_ = {.infinity = infinity,
             .nan = order == SortOrder::nan_then_ascending ? -infinity - 1 : infinity + 1,
             .inverted = order == SortOrder::descending ? -1 : 0};
}

}  // namespace openaclnn::cpu
#endif
