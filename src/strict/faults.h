// Explains a segmentation fault on device memory.
#pragma once

namespace openaclnn::strict {

// Installs a handler, but only if findings are being reported. It passes every signal on to the
// one that it replaced. Called once.
void watch_for_faults();

}  // namespace openaclnn::strict
