#include "core/dtype.h"

#include <array>
#include <utility>

namespace openaclnn {
namespace {

constexpr auto kTypes = [] {
  using enum TypeClass;
  std::array<TypeInfo, ACL_FLOAT4_E1M2 + 1> types{};
  types[ACL_BOOL] = {"BOOL", 8, boolean};
  types[ACL_INT8] = {"INT8", 8, integer};
  types[ACL_INT16] = {"INT16", 16, integer};
  types[ACL_INT32] = {"INT32", 32, integer};
  types[ACL_INT64] = {"INT64", 64, integer};
  types[ACL_UINT8] = {"UINT8", 8, integer};
  types[ACL_UINT16] = {"UINT16", 16, integer};
  types[ACL_UINT32] = {"UINT32", 32, integer};
  types[ACL_UINT64] = {"UINT64", 64, integer};
  types[ACL_FLOAT16] = {"FLOAT16", 16, floating};
  types[ACL_BF16] = {"BF16", 16, floating};
  types[ACL_FLOAT] = {"FLOAT", 32, floating};
  types[ACL_DOUBLE] = {"DOUBLE", 64, floating};
  types[ACL_COMPLEX32] = {"COMPLEX32", 32, complex};
  types[ACL_COMPLEX64] = {"COMPLEX64", 64, complex};
  types[ACL_COMPLEX128] = {"COMPLEX128", 128, complex};
  types[ACL_STRING] = {"STRING", 0};
  types[ACL_UINT1] = {"UINT1", 1};
  types[ACL_INT4] = {"INT4", 4};
  types[ACL_HIFLOAT8] = {"HIFLOAT8", 8};
  types[ACL_FLOAT8_E5M2] = {"FLOAT8_E5M2", 8};
  types[ACL_FLOAT8_E4M3FN] = {"FLOAT8_E4M3FN", 8};
  types[ACL_FLOAT8_E8M0] = {"FLOAT8_E8M0", 8};
  types[ACL_FLOAT6_E3M2] = {"FLOAT6_E3M2", 6};
  types[ACL_FLOAT6_E2M3] = {"FLOAT6_E2M3", 6};
  types[ACL_FLOAT4_E2M1] = {"FLOAT4_E2M1", 4};
  types[ACL_FLOAT4_E1M2] = {"FLOAT4_E1M2", 4};
  return types;
}();

}  // namespace

const TypeInfo& info(DType dtype) {
  static constexpr TypeInfo kUnknown;
  const auto index = static_cast<uint32_t>(dtype);
  return index < kTypes.size() ? kTypes[index] : kUnknown;
}

std::optional<DType> promote(DType a, DType b) {
  if (a == b) return a;
  constexpr DTypeSet kOnlyWithThemselves = {ACL_UINT16, ACL_UINT32, ACL_UINT64};
  if (kOnlyWithThemselves.contains(a) || kOnlyWithThemselves.contains(b)) return std::nullopt;

  const auto order = [](DType dtype) {
    return std::pair(info(dtype).type_class, info(dtype).bits);
  };
  // What ties is INT8 with UINT8, and FLOAT16 with BF16: neither holds the other's values.
  if (order(a) == order(b)) return size_of(a) == 1 ? ACL_INT16 : ACL_FLOAT;
  if (order(a) > order(b)) std::swap(a, b);
  return a == ACL_DOUBLE && b == ACL_COMPLEX64 ? ACL_COMPLEX128 : b;
}

void write(Text& text, DType dtype) {
  if (const char* name = info(dtype).name) {
    text.append(name);
  } else {
    text.format("{} (unknown)", static_cast<int32_t>(dtype));
  }
}

void write(Text& text, DTypeSet set) {
  const char* separator = "";
  for (size_t value = 0; value < kTypes.size(); ++value) {
    if (const auto dtype = static_cast<DType>(value); set.contains(dtype)) {
      text.format("{}{}", std::exchange(separator, ", "), dtype);
    }
  }
}

}  // namespace openaclnn
