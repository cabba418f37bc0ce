// The thread's unread messages, behind aclGetRecentErrMsg, and the log on standard error.
#pragma once

#include <string_view>

#include "core/text.h"

namespace openaclnn {

// Adds a line, dropping the oldest ones to stay within 4 kB.
void leave_message(std::string_view line);

// Says that the program has gone on without the unread lines. They can still be read.
void pass_over_messages();
// Drops those, so that they do not head the message of a new failure.
void drop_passed_messages();

// All unread lines, or nullptr. The text is valid until the thread calls this again.
const char* take_messages();

// Prints one line on standard error.
void print(const Text& line);

}  // namespace openaclnn
