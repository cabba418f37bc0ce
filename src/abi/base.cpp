// The exports of acl/acl_base.h.
#include <algorithm>

#include "abi/forward.h"
#include "core/dtype.h"
#include "core/half.h"
#include "core/messages.h"

using namespace openaclnn;

namespace {

// Calls an entry that returns text, if the back end has it.
const char* text_from(const char* (*entry)()) { return entry != nullptr ? entry() : nullptr; }

}  // namespace

const char* aclGetRecentErrMsg() {
  guarded(__func__, [] {
    if (const char* vendors = text_from(backend().api().aclGetRecentErrMsg)) leave_message(vendors);
    return kOk;
  });
  return take_messages();
}

const char* aclrtGetSocName() {
  return guarded_value<const char*>(__func__, nullptr,
                                    [] { return text_from(backend().api().aclrtGetSocName); });
}

// The next three keep the vendor's quirks, which the header describes.

size_t aclDataTypeSize(aclDataType dataType) {
  if (dataType == ACL_STRING || dataType == ACL_DT_UNDEFINED) return 0;
  if (dataType == ACL_INT4 || dataType == ACL_UINT1) return 1;
  return size_of(dataType) != 0 ? static_cast<size_t>(size_of(dataType)) : 8;
}

aclFloat16 aclFloatToFloat16(float value) {
  constexpr int kLargestFinite = 0x7BFF;
  const uint16_t bits = Float16::from(value).bits;
  return static_cast<aclFloat16>((bits & 0x8000) | std::min(bits & 0x7FFF, kLargestFinite));
}

float aclFloat16ToFloat(aclFloat16 value) {
  constexpr int kExponent = 0x7C00;
  if ((value & kExponent) != kExponent) return Float16{value}.to_float();
  return 2 * Float16{static_cast<uint16_t>(value - 0x400)}.to_float();
}
