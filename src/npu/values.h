// What the vendor's scalars, arrays and lists of scalars hold.
//
// The vendor has no getters for that, and a fallback needs it. So we keep a copy from their
// creation, which unlike a tensor's can never go out of date. No lock is held over a vendor's call.
#pragma once

#include "backend/backend.h"

namespace openaclnn::npu {

// See the functions of Backend.
void note_values(Kind kind, const void* handle, Bytes values) noexcept;
void forget_values(const void* handle) noexcept;
Status read_values(Kind kind, const void* handle, Label label, Bytes& values);

}  // namespace openaclnn::npu
