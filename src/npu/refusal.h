// The vendor's word that it cannot do a call, rather than that it broke.
#pragma once

#include <string>

#include "npu/operators.h"
#include "npu/routes.h"
#include "npu/vendor.h"

namespace openaclnn::npu {

struct Refusal {
  static bool is_one(aclnnStatus status);
  // Taking the vendor's messages keeps them from being blamed on a later call.
  static Refusal take(const Vendor& vendor, aclnnStatus status);

  explicit operator bool() const { return status != ACLNN_SUCCESS; }

  // An installation that cannot load its kernels refuses every call, and would look healthy if
  // they all fell back. This fails for one that refuses even the simplest in the same way.
  Status require_working_installation(const Vendor& vendor, const VendorOperators& operators) const;

  aclnnStatus status = ACLNN_SUCCESS;
  Obstacle obstacle;
};

}  // namespace openaclnn::npu
