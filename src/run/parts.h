// A Foreach call whose lists mix types takes several launches. Any other call is one part.
#pragma once

#include <memory_resource>
#include <vector>

#include "dispatch/executor.h"
#include "run/arguments.h"
#include "run/call.h"

namespace openaclnn::runner {

struct Part {
  static constexpr size_t kWhole = SIZE_MAX;

  // It has these members of every list.
  size_t first = 0;
  size_t count = kWhole;
  const Operator* op;  // InplaceCopy where ForeachCopy would have to cast.
};

using Parts = std::pmr::vector<Part>;

// In the order of their members.
Status divide(const Call& call, Parts& parts);

Status make_arguments(const Call& call, const Part& part, Arguments& arguments);

// Reads a part into a plan, whatever the back end, and checks nothing else.
Status read_on_cpu(const Call& call, const Part& part, std::unique_ptr<Executor>& executor);

// Tells in the cause of a refusal where the part's members count from.
Status of_part(const Part& part, Status status);

}  // namespace openaclnn::runner
