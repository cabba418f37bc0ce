// What each operation means for one element.
#pragma once

#include <bit>
#include <concepts>
#include <type_traits>

#include "core/dtype.h"
#include "core/half.h"
#include "cpu/kernels/element.h"

namespace openaclnn::cpu {

template <class T>
concept Half = std::same_as<T, Float16> || std::same_as<T, BFloat16>;

template <class T>
concept IsComplex = requires(T value) { value.imaginary; };

// Calls `visit` with a zero of the C++ type for an arithmetic dtype.
template <class Visit>
auto with_type(DType dtype, Visit visit) {
  switch (dtype) {
    case ACL_BOOL:
      return visit(Boolean{});
    case ACL_INT8:
      return visit(int8_t{});
    case ACL_INT16:
      return visit(int16_t{});
    case ACL_INT32:
      return visit(int32_t{});
    case ACL_INT64:
      return visit(int64_t{});
    case ACL_UINT8:
      return visit(uint8_t{});
    case ACL_UINT16:
      return visit(uint16_t{});
    case ACL_UINT32:
      return visit(uint32_t{});
    case ACL_UINT64:
      return visit(uint64_t{});
    case ACL_FLOAT16:
      return visit(Float16{});
    case ACL_BF16:
      return visit(BFloat16{});
    case ACL_FLOAT:
      return visit(float{});
    case ACL_DOUBLE:
      return visit(double{});
    case ACL_COMPLEX64:
      return visit(Complex<float>{});
    default:
      return visit(Complex<double>{});
  }
}

// Results wrap, so a signed integer is written as its unsigned twin, with the same code.
template <class T>
using Wrapping = typename std::conditional_t<std::integral<T>, std::make_unsigned<T>,
                                             std::type_identity<T>>::type;

template <class To, class From>
[[gnu::always_inline]] inline To cast(From value) {
  if constexpr (std::same_as<From, Boolean>) {
    return cast<To>(static_cast<uint8_t>(value.byte != 0));
  } else if constexpr (Half<From>) {
    return value.to_float();
  } else if constexpr (Half<To>) {
    return To::from(value);
  } else if constexpr (IsComplex<From> && std::same_as<To, Boolean>) {
    return {value.real != 0 || value.imaginary != 0};
  } else if constexpr (std::same_as<To, Boolean>) {
    return {value != 0};
  } else if constexpr (IsComplex<From> && !IsComplex<To>) {
    return cast<To>(value.real);
  } else if constexpr (std::floating_point<From> && std::integral<To>) {
    // C++ leaves the rest undefined. This is what PyTorch gives on x86 for INT64.
    return static_cast<To>(value >= -0x1p63 && value < 0x1p63 ? static_cast<int64_t>(value)
                                                              : INT64_MIN);
  } else if constexpr (IsComplex<From>) {
    return {cast<decltype(To::real)>(value.real), cast<decltype(To::real)>(value.imaginary)};
  } else if constexpr (IsComplex<To>) {
    return {cast<decltype(To::real)>(value), 0};
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): INT8 is a number.
  }
}

template <class T>
[[gnu::always_inline]] inline T add(T a, T b) {
  if constexpr (std::same_as<T, Boolean>) {
    return {static_cast<uint8_t>((a.byte | b.byte) != 0)};
  } else if constexpr (Half<T>) {
    return T::from(a.to_float() + b.to_float());
  } else if constexpr (IsComplex<T>) {
    return {a.real + b.real, a.imaginary + b.imaginary};
  } else {
    return static_cast<T>(a + b);
  }
}

}  // namespace openaclnn::cpu
