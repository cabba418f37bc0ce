#include "sequences/verdict.h"

#include "model/mismatch.h"

namespace fuzz {

bool Report::is_told_by(std::string_view message) const {
  for (const std::string& phrase : phrases) {
    const size_t start = message.find(phrase);
    if (start == std::string_view::npos) return false;
    message.remove_prefix(start + phrase.size());
  }
  return true;
}

bool require_verdict(std::string_view function, int32_t status, const Verdict& verdict) {
  if (verdict.empty()) {
    model::require_status(function, status, 0);
    return true;
  }
  const std::string message = take_message();
  for (const Report& report : verdict) {
    if (report.status == status && report.is_told_by(message)) return false;
  }
  throw model::Mismatch(std::string(function) + " returned " + std::to_string(status) +
                        " and left the message '" + message +
                        "', but should have given one of:" + describe(verdict));
}

std::string take_message() {
  const char* text = aclGetRecentErrMsg();
  return text == nullptr ? "" : text;
}

std::string describe(const Verdict& verdict) {
  std::string text;
  for (const Report& report : verdict) {
    text += "\n  " + std::to_string(report.status);
    for (const std::string& phrase : report.phrases) text += " ... " + phrase;
  }
  return text;
}

}  // namespace fuzz
