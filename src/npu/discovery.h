// Finding an installation of CANN that has a device.
#pragma once

#include <memory>
#include <string>

#include "npu/backend.h"

namespace openaclnn::npu {

struct Discovery {
  std::unique_ptr<NpuBackend> backend;
  std::string reason;  // What was found; or what was wrong, and where we looked.
};

// Takes no lock, because loading runs the vendor's constructors, which may call us. Threads may
// therefore discover at the same time.
Discovery discover();

// While this thread is inside discover(): as much of the back end as is loaded. Else nullptr.
const Backend* backend_being_loaded();

// Whether the program has loaded the vendor's libnnopbase.so, and its calls of the descriptor
// functions land in us. Ask before discover(), which loads it too.
bool vendor_relies_on_us();

}  // namespace openaclnn::npu
