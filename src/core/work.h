// The bound on work. Coinciding elements let a small buffer describe years of it.
#pragma once

#include "core/status.h"
#include "core/view.h"

namespace openaclnn {

// `visited` is how many elements of the view the operator reads or writes.
Status require_bounded_work(Label label, const View& view, int64_t visited);

}  // namespace openaclnn
