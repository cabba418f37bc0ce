// Explains a segmentation fault on device or pinned memory.
#pragma once

namespace openaclnn::strict {

// Installs a handler, but only if findings are being reported. It passes every signal on to the
// one that it replaced, unless a guard was the cause. Only the first call does anything.
void watch_for_faults();

// Whether that handler is in place.
bool faults_are_explained();

}  // namespace openaclnn::strict
