// What a corpus must reach, beyond the library's branches. libFuzzer keeps an input for each goal.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace fuzz {

class Goal {
 public:
  explicit Goal(std::string name);

  void reach() const;

 private:
  size_t position_;
};

// The names of the goals that no input has reached. Under libFuzzer, that the last one has not.
std::vector<std::string> missed_goals();

}  // namespace fuzz
