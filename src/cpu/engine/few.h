// Strided views of so few elements that choosing a kernel would take longer than moving them. These
// functions return false, with nothing written, for larger ones.
#pragma once

#include "core/view.h"
#include "cpu/engine/transform.h"

namespace openaclnn::cpu {

// As move(), where at least one side is not contiguous.
bool try_move_few(const View& from, const View& to, const Transform& transform);

// For elements of whole bytes.
bool try_clear_few(const View& view);

}  // namespace openaclnn::cpu
