// What a call returned, with the messages that it left.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace openaclnn::test {

struct Outcome {
  int32_t status = 0;
  std::string message;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// This thread's unread messages, or "".
std::string take_messages();

// For calls that only set a test up. `require` throws, which fails the test and ends it.
void require(int32_t status);
void expect_success(int32_t status);

}  // namespace openaclnn::test
