// Copies of device operands in the host's memory.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/view.h"
#include "npu/vendor.h"

namespace openaclnn::npu {

class Staging {
 public:
  // Waits for the stream, copies each view's bytes from its first element to its last, and points
  // the view at the copy. Views that share bytes on the device share them here too.
  Status download(const Vendor& vendor, aclrtStream stream, std::span<View> views);

 private:
  std::vector<std::unique_ptr<std::byte[]>> buffers_;
};

// Copies back a view that download() has moved. The gaps between its elements are left alone, since
// another stream may be writing them. It does not allocate.
Status upload(const Vendor& vendor, const View& on_host, const View& on_device);

}  // namespace openaclnn::npu
