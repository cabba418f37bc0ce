// The events behind the program's handles.
#pragma once

namespace openaclnn::strict {

void end_events(const char* call) noexcept;

}  // namespace openaclnn::strict
