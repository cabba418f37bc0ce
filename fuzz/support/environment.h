// The OPENACLNN_ variables, changed from one input to the next.
#pragma once

#include <string>
#include <vector>

namespace fuzz {

// Chooses the CPU back end and one thread, and unsets the rest. Must precede the first call into
// the library.
void clear_environment();

// Makes the library see some variables for its lifetime.
class Environment {
 public:
  // Each entry reads NAME=value.
  explicit Environment(std::vector<std::string> entries);
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment();

 private:
  std::vector<std::string> entries_;
};

}  // namespace fuzz
