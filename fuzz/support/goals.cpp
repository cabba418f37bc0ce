#include "support/goals.h"

#include <array>
#include <cstdint>
#include <utility>

namespace fuzz {
namespace {

[[gnu::used, gnu::section("__libfuzzer_extra_counters"),
  gnu::aligned(64)]] std::array<uint8_t, 4096> reached;

std::vector<std::string>& names() {
  static std::vector<std::string> all;
  return all;
}

}  // namespace

Goal::Goal(std::string name) : position_(names().size()) { names().push_back(std::move(name)); }

void Goal::reach() const { reached.at(position_) = 1; }

std::vector<std::string> missed_goals() {
  std::vector<std::string> missed;
  for (size_t i = 0; i < names().size(); ++i) {
    if (reached.at(i) == 0) missed.push_back(names()[i]);
  }
  return missed;
}

}  // namespace fuzz
