// Rules that the foreach operators share. The vendor finds most of these faults while tiling,
// hence their status.
#pragma once

#include <algorithm>
#include <functional>

#include "ops/rules.h"

namespace openaclnn {

inline constexpr int32_t kTilingError = ACLNN_ERR_INNER_TILING_ERROR;

inline Status require_same_leading_dtype(const Operands& x, const Operands& out) {
  if (x.empty() || out.empty()) return kOk;
  return require_same_dtype(ACLNN_ERR_PARAM_INVALID, out.label(out[0]), out[0], x.label(x[0]),
                            x[0]);
}

inline Status require_one_dtype(const Operands& list) {
  if (!list.traits().dtypes().has_several()) return kOk;
  const auto odd = std::ranges::adjacent_find(list, std::not_equal_to(), &View::dtype) + 1;
  return require_same_dtype(kTilingError, list.label(*odd), *odd, list.label(list[0]), list[0]);
}

inline Status require_same_length(int32_t code, const Operands& x, const Operands& other) {
  if (x.size() == other.size()) return kOk;
  return fail(code, "{} has {} tensors, but needs as many as {}, {}", other.name(), other.size(),
              x.name(), x.size());
}

inline Status require_room(const Operands& x, const Operands& out) {
  for (size_t i = 0; i < x.size() && out[i].lacks_shape; ++i)
    TRY(describe_omitted(x[i].dtype, Extents(x[i]), out.label(out[i]), out[i]));
  for (size_t i = 0; i < x.size(); ++i) {
    if (out[i].count < x[i].count) {
      return fail(kTilingError, "out[{}] has {} elements, but needs at least the {} of x[{}]", i,
                  out[i].count, x[i].count, i);
    }
  }
  return kOk;
}

}  // namespace openaclnn
