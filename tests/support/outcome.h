// What a call returned, with the messages that it left.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace openaclnn::test {

// Short names for the statuses that the operators' rules give.
constexpr int32_t kNull = 161001;
constexpr int32_t kInvalid = 161002;
constexpr int32_t kOutOfMemory = 561000;
constexpr int32_t kTiling = 561002;
constexpr int32_t kInnerNull = 561103;

// And for those of the runtime.
constexpr int32_t kBadArgument = 100000;
constexpr int32_t kRefused = 107000;
constexpr int32_t kNoContext = 107002;
constexpr int32_t kDeadHandle = 107017;
constexpr int32_t kNotSupported = 207000;
constexpr int32_t kNoDeviceMemory = 207001;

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
