// The two phases that libnnopbase.so runs for the operator libraries.
#pragma once

#include <aclnnop/aclnn_util.h>

#include <functional>
#include <string_view>

#include "control.h"
#include "kernel.h"

namespace standin {

using Handles = std::vector<const aclTensor*>;
using Tensors = std::span<const aclTensor>;
using Kernel = std::function<void(Tensors inputs, Tensors outputs, Workspace& workspace)>;

struct Call {
  const char* name;
  // Kept by pointer, and read again in phase two.
  Handles inputs;
  Handles outputs;
  Kernel kernel;
};

aclnnStatus plan(Call call, uint64_t* workspace_size, aclOpExecutor** executor);
// For an operator without a page.
aclnnStatus plan_unknown(const char* name, Words arguments, uint64_t* workspace_size,
                         aclOpExecutor** executor);
aclnnStatus launch(std::string_view name, void* workspace, aclOpExecutor* executor,
                   aclrtStream stream);

// Phase two is alike for every operator, and never checks the size of the workspace.
#define STANDIN_PHASE_TWO(name)                                                   \
  extern "C" aclnnStatus name(void* workspace, uint64_t, aclOpExecutor* executor, \
                              aclrtStream stream) {                               \
    return standin::launch(#name, workspace, executor, stream);                   \
  }

}  // namespace standin
