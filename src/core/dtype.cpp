#include "core/dtype.h"

#include <utility>

namespace openaclnn {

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
  for (size_t value = 0; value < kTypeTable.size(); ++value) {
    if (const auto dtype = static_cast<DType>(value); set.contains(dtype)) {
      text.format("{}{}", std::exchange(separator, ", "), dtype);
    }
  }
}

}  // namespace openaclnn
