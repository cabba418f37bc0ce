// The expected outcome of a call.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "model/mismatch.h"

namespace model {

// Gathers every reason to refuse a call. Where no order among the checks is promised, the status of
// any one reason will do.
class Refusals {
 public:
  Refusals& when(bool applies, int32_t status) {
    if (applies) statuses_.push_back(status);
    return *this;
  }

  // For a rule that the model does not know, and which the call may or may not break.
  Refusals& perhaps(int32_t status) {
    doubtful_.push_back(status);
    return *this;
  }

  bool none() const { return statuses_.empty(); }

  // Checks the status and the message, and returns whether the call succeeded.
  bool require(std::string_view function, int32_t actual) const {
    const bool foreseen =
        std::ranges::count(statuses_, actual) + std::ranges::count(doubtful_, actual) > 0;
    require_status(function, actual, foreseen ? actual : none() ? 0 : statuses_[0]);
    return actual == 0;
  }

 private:
  std::vector<int32_t> statuses_;
  std::vector<int32_t> doubtful_;
};

}  // namespace model

// Calls `function`, holds it to `refusals`, and gives whether it succeeded.
#define CHECKED_CALL(refusals, function, ...) (refusals).require(#function, function(__VA_ARGS__))
