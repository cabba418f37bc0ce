// From the extents and strides of the ABI to axes.
#pragma once

#include "core/view.h"

namespace openaclnn {

// With no strides, the layout is row-major.
inline void lay_out(std::span<Axis> axes, std::span<const int64_t> extents,
                    const int64_t* strides) {
  uint64_t row_major = 1;  // It can wrap only in a view that is empty or refused.
  for (size_t i = axes.size(); i-- > 0;) {
    axes[i] = {extents[i], strides != nullptr ? strides[i] : static_cast<int64_t>(row_major)};
    row_major *= static_cast<uint64_t>(extents[i]);
  }
}

}  // namespace openaclnn
