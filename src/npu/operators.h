// The vendor's versions of our operators.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/operator.h"
#include "npu/library.h"

namespace openaclnn::npu {

struct VendorOperator {
  void* phase_one;  // Its signature is that of our function of the same name.
  aclnnStatus (*phase_two)(void*, uint64_t, aclOpExecutor*, aclrtStream);
};

class VendorOperators {
 public:
  // Loads the operator libraries in Vendor::folder, as far as they are there.
  explicit VendorOperators(const std::string& folder);

  // nullptr if the vendor lacks it.
  const VendorOperator* find(const Operator& op) const;
  std::optional<VendorOperator> look_up(const std::string& name) const;
  // Any other function of theirs, or nullptr.
  void* find_function(const char* name) const;

  // Which libraries were loaded or would not load.
  const std::string& summary() const { return summary_; }

 private:
  std::vector<Library> libraries_;
  std::string whole_path_;
  std::string summary_;
  // Programs use few of the operators, so each is looked up at its first call.
  mutable std::unordered_map<const Operator*, std::optional<VendorOperator>> found_;
};

}  // namespace openaclnn::npu
