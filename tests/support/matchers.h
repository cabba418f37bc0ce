// Matchers for statuses and tensors.
#pragma once

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "support/outcome.h"
#include "support/tensor.h"

namespace openaclnn::test {

// Matches an Outcome, or a bare status together with this thread's unread messages.
class StatusMatcher {
 public:
  using is_gtest_matcher = void;

  StatusMatcher(int32_t status, std::vector<std::string> fragments);
  StatusMatcher(const StatusMatcher&);
  ~StatusMatcher();

  bool MatchAndExplain(const Outcome& outcome, std::ostream* explanation) const;
  bool MatchAndExplain(int32_t status, std::ostream* explanation) const;
  void DescribeTo(std::ostream* description) const;
  void DescribeNegationTo(std::ostream* description) const;

 private:
  int32_t status_;
  std::vector<std::string> fragments_;
  // GoogleTest matches a second time to explain a failure, and messages can be read only once.
  mutable std::optional<std::string> taken_;
};

// The status is 0.
StatusMatcher Succeeds();

// The status is `status`, and there is a message that has each of the words or phrases given.
StatusMatcher FailsWith(int32_t status, const std::string& first = "",
                        const std::string& second = "", const std::string& third = "");

// These look at the whole buffer, not only at the view, so that they see stray writes too.
using TensorMatcher = testing::Matcher<const Tensor&>;

// The buffer has these numbers in the tensor's type. Any NaN matches any other; -0 is not 0.
TensorMatcher Holds(const std::vector<double>& values);
TensorMatcher HoldsUpToNanPayloads(const Bytes& bytes);
TensorMatcher HoldsBytes(const Bytes& bytes);

template <class T>
TensorMatcher HoldsExactly(const std::vector<T>& values) {
  return HoldsBytes(bytes_of(values));
}

}  // namespace openaclnn::test
