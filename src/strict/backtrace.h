// Where in the program a finding arose.
#pragma once

#include "core/text.h"

namespace openaclnn::strict {

// Appends the innermost few frames outside this library, each after a tab: "main (./app+0x11c9)".
// In a signal handler, they start at the instruction that was interrupted.
void write_callers(Text& text);

}  // namespace openaclnn::strict
