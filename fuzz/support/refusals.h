// The expected outcome of a runtime or descriptor call.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "model/mismatch.h"

namespace fuzz {

// Gathers every reason to refuse a call. These calls promise no order among their checks, so the
// status of any one reason will do.
class Refusals {
 public:
  Refusals& when(bool applies, int32_t status) {
    if (applies) statuses_.push_back(status);
    return *this;
  }

  bool none() const { return statuses_.empty(); }

  // Checks the status and the message, and returns whether the call succeeded.
  bool require(std::string_view function, int32_t actual) const {
    const bool foreseen = std::find(statuses_.begin(), statuses_.end(), actual) != statuses_.end();
    model::require_status(function, actual, foreseen ? actual : none() ? 0 : statuses_[0]);
    return actual == 0;
  }

 private:
  std::vector<int32_t> statuses_;
};

}  // namespace fuzz

// Calls `function`, holds it to `refusals`, and gives whether it succeeded.
#define CHECKED_CALL(refusals, function, ...) (refusals).require(#function, function(__VA_ARGS__))
