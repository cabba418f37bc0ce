// What can only be found when the program ends.
#pragma once

namespace openaclnn::strict {

// If findings are being reported: the failures that nobody waited for, and on request the leaks.
void report_at_exit() noexcept;

}  // namespace openaclnn::strict
