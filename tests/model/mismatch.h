// How a trial says that the library and the model disagree.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "acl/acl_base.h"

namespace model {

class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void require(bool holds, std::string_view claim) {
  if (!holds) throw Mismatch("expected that " + std::string(claim));
}

// Checks a call's status, and that it left a message with its name if and only if it failed.
inline void require_status(std::string_view function, int32_t actual, int32_t expected) {
  const char* text = aclGetRecentErrMsg();
  const std::string_view message = text == nullptr ? "" : text;
  if (actual == expected &&
      (actual == 0 ? text == nullptr : message.find(function) != std::string_view::npos)) {
    return;
  }
  throw Mismatch(std::string(function) + " returned " + std::to_string(actual) + " (expected " +
                 std::to_string(expected) + ") and left the message '" + std::string(message) +
                 "'");
}

}  // namespace model
