// Counting the program's mistakes, and telling openaclnn-run of them.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/status.h"

namespace openaclnn::strict {

enum class Trace : bool { omitted, shown };

// For a mistake that no status tells of. A trace needs the dynamic loader, so hold no lock then.
void report_finding(const char* function, std::string_view text,
                    Trace trace = Trace::shown) noexcept;

// For a call that failed with the thread's cause. That need not be a mistake.
void report_refusal(const char* function, Status status) noexcept;

uint64_t finding_count();

}  // namespace openaclnn::strict
