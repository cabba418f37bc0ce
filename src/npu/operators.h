// The vendor's versions of our operators.
#pragma once

#include <string>
#include <vector>

#include "aclnn/acl_meta.h"
#include "core/plan.h"

namespace openaclnn::npu {

struct VendorOperator {
  std::string_view name;
  void* phase_one;  // Its signature is that of our function of the same name.
  aclnnStatus (*phase_two)(void*, uint64_t, aclOpExecutor*, aclrtStream);
};

class VendorOperators {
 public:
  // Loads the operator libraries in Vendor::folder, as far as they are there.
  explicit VendorOperators(const std::string& folder);

  // nullptr if the vendor lacks it.
  const VendorOperator* find(const Operator& op) const;

  // Which libraries were loaded or would not load, and which operators they lack.
  const std::string& summary() const { return summary_; }

 private:
  std::vector<VendorOperator> found_;
  std::string summary_;
};

}  // namespace openaclnn::npu
