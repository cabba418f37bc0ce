#include "support/matchers.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "openaclnn/openaclnn.h"

namespace openaclnn::test {
namespace {

// Plain substrings would not do: "x" is in "index", and "3" is in "32".
bool has_phrase(const std::string& text, const std::string& phrase) {
  const auto joins = [&](size_t outside, char inside) {
    return outside < text.size() && std::isalnum(static_cast<unsigned char>(text[outside])) != 0 &&
           std::isalnum(static_cast<unsigned char>(inside)) != 0;
  };
  for (size_t at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + 1)) {
    if (!joins(at - 1, phrase.front()) && !joins(at + phrase.size(), phrase.back())) return true;
  }
  return false;
}

std::string element_in_hex(const Bytes& bytes, size_t element, size_t size) {
  std::ostringstream text;
  text << "0x" << std::hex << std::setfill('0');
  for (size_t i = size; i-- > 0;) text << std::setw(2) << int{bytes[element * size + i]};
  return text.str();
}

class ContentMatcher {
 public:
  using is_gtest_matcher = void;

  ContentMatcher(std::function<Bytes(aclDataType)> expected, bool any_nan)
      : expected_(std::move(expected)), any_nan_(any_nan) {}

  bool MatchAndExplain(const Tensor& tensor, std::ostream* explanation) const {
    Bytes actual = tensor.bytes();
    Bytes expected = expected_(tensor.dtype);
    if (any_nan_ && actual != expected) {
      actual = with_canonical_nans(tensor.dtype, actual);
      expected = with_canonical_nans(tensor.dtype, expected);
    }
    if (actual == expected) return true;
    if (explanation != nullptr) explain(tensor.dtype, actual, expected, *explanation);
    return false;
  }

  void DescribeTo(std::ostream* description) const { *description << "holds the given data"; }
  void DescribeNegationTo(std::ostream* description) const { *description << "holds other data"; }

 private:
  static void explain(aclDataType dtype, const Bytes& actual, const Bytes& expected,
                      std::ostream& explanation) {
    if (actual.size() != expected.size()) {
      explanation << "which has " << actual.size() << " bytes, not " << expected.size();
      return;
    }
    const auto size = static_cast<size_t>(bits_of(dtype) + 7) / 8;
    const auto difference = std::mismatch(actual.begin(), actual.end(), expected.begin()).first;
    const size_t element = static_cast<size_t>(difference - actual.begin()) / size;
    explanation << "whose buffer has " << element_in_hex(actual, element, size) << " at element "
                << element << ", not " << element_in_hex(expected, element, size);
  }

  std::function<Bytes(aclDataType)> expected_;
  bool any_nan_;
};

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << outcome.status << " (" << openaclnnGetStatusName(outcome.status) << ") \""
                << outcome.message << '"';
}

std::string take_messages() {
  const char* messages = aclGetRecentErrMsg();
  return messages != nullptr ? messages : "";
}

void require(int32_t status) {
  if (status != 0)
    throw std::runtime_error(testing::PrintToString(Outcome{status, take_messages()}));
}

void expect_success(int32_t status) { EXPECT_EQ(status, 0) << take_messages(); }

StatusMatcher::StatusMatcher(int32_t status, std::vector<std::string> fragments)
    : status_(status), fragments_(std::move(fragments)) {
  std::erase(fragments_, "");
}

StatusMatcher::StatusMatcher(const StatusMatcher&) = default;
StatusMatcher::~StatusMatcher() = default;

bool StatusMatcher::MatchAndExplain(const Outcome& outcome, std::ostream* /*explanation*/) const {
  if (outcome.status != status_ || (status_ != 0 && outcome.message.empty())) return false;
  return std::all_of(fragments_.begin(), fragments_.end(), [&](const std::string& fragment) {
    return has_phrase(outcome.message, fragment);
  });
}

bool StatusMatcher::MatchAndExplain(int32_t status, std::ostream* explanation) const {
  if (!taken_) taken_ = take_messages();
  if (explanation != nullptr) *explanation << "with the message \"" << *taken_ << '"';
  return MatchAndExplain(Outcome{status, *taken_}, explanation);
}

void StatusMatcher::DescribeTo(std::ostream* description) const {
  *description << "is " << status_ << " (" << openaclnnGetStatusName(status_) << ")";
  if (status_ != 0) *description << " with a message";
  for (const std::string& fragment : fragments_) *description << " that has \"" << fragment << '"';
}

void StatusMatcher::DescribeNegationTo(std::ostream* description) const {
  *description << "not: ";
  DescribeTo(description);
}

StatusMatcher Succeeds() { return {0, {}}; }

StatusMatcher FailsWith(int32_t status, const std::string& first, const std::string& second,
                        const std::string& third) {
  return {status, {first, second, third}};
}

TensorMatcher Holds(const std::vector<double>& values) {
  return ContentMatcher([values](aclDataType dtype) { return encode(dtype, values); }, true);
}

TensorMatcher HoldsUpToNanPayloads(const Bytes& bytes) {
  return ContentMatcher([bytes](aclDataType) { return bytes; }, true);
}

TensorMatcher HoldsBytes(const Bytes& bytes) {
  return ContentMatcher([bytes](aclDataType) { return bytes; }, false);
}

}  // namespace openaclnn::test
