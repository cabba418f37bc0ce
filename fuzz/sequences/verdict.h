// What a call should report of races, endless waits and failed work.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

struct Report {
  bool is_told_by(std::string_view message) const;

  int32_t status;
  // Such as the names of calls and streams, in the order that the message has them.
  std::vector<std::string> phrases;
};

// Any one of these will do. If there is none, the call must succeed.
using Verdict = std::vector<Report>;

inline void add(Verdict& verdict, const Verdict& more) {
  verdict.insert(verdict.end(), more.begin(), more.end());
}

// Checks the status and the message, and returns whether the call succeeded.
bool require_verdict(std::string_view function, int32_t status, const Verdict& verdict);

std::string take_message();
std::string describe(const Verdict& verdict);

}  // namespace fuzz
