#include "core/settings.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "core/cores.h"

namespace openaclnn {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void complain(Text& problem, const char* name, std::string_view needed) {
  constexpr size_t kShownCharacters = 100;
  problem.format("{}{} is \"{}\", but must be {}", problem.empty() ? "" : "; ", name,
                 variable(name).substr(0, kShownCharacters), needed);
}

// The position of the variable's value among `choices`, of which the first is the default.
int read_choice(Text& problem, const char* name, std::initializer_list<std::string_view> choices) {
  const std::string_view value = variable(name);
  if (value.empty()) return 0;
  const auto* const found = std::ranges::find(choices, value);
  if (found != choices.end()) return static_cast<int>(found - choices.begin());

  Text needed;
  const char* separator = "one of ";
  for (const auto choice : choices) needed.format("{}{}", std::exchange(separator, ", "), choice);
  complain(problem, name, needed.view());
  return 0;
}

uint32_t read_threads(Text& problem) {
  constexpr const char* kName = "OPENACLNN_THREADS";
  const std::string_view value = variable(kName);
  if (value.empty())
    return static_cast<uint32_t>(std::clamp<int64_t>(usable_cores(), 1, kMaxThreads));
  const char* const begin = &value.front();
  const char* const end = begin + value.size();
  uint32_t count = 0;
  if (std::from_chars(begin, end, count).ptr == end && count >= 1 && count <= kMaxThreads) {
    return count;
  }
  complain(problem, kName, "a number from 1 to 1024");
  return 1;
}

// The result points into `value`.
std::optional<Chip> read_chip(Text& problem, const char* name, Text& value) {
  value.clear();
  value.append(variable(name));
  if (const auto family = family_of(value.view())) return Chip{value.c_str(), *family};
  if (!value.empty()) complain(problem, name, "the name of a chip, such as Ascend910B2");
  return std::nullopt;
}

}  // namespace

Settings::Settings() { read_environment(); }

void Settings::read_environment() {
  problem.clear();
  backend =
      static_cast<BackendChoice>(read_choice(problem, "OPENACLNN_BACKEND", {"auto", "cpu", "npu"}));
  fallback = static_cast<openaclnnFallback>(
      read_choice(problem, "OPENACLNN_FALLBACK", {"allow", "warn", "error"}));
  check_indices = read_choice(problem, "OPENACLNN_CHECK_INDICES", {"1", "0"}) == 0;
  threads = read_threads(problem);
  log = static_cast<openaclnnLogLevel>(
      read_choice(problem, "OPENACLNN_LOG", {"off", "error", "trace"}));
  strict = read_choice(problem, "OPENACLNN_STRICT", {"0", "1"}) == 1;
  report_leaks = read_choice(problem, "OPENACLNN_LEAKS", {"0", "1"}) == 1;
  report.clear();
  // A program with raised privileges must not write where its caller says.
  if (const char* path = secure_getenv("OPENACLNN_REPORT")) report.append(path);
  chip = read_chip(problem, "OPENACLNN_SOC", chip_name_);
  named_chip = read_chip(problem, "OPENACLNN_SOC_NAME", named_chip_name_);
}

}  // namespace openaclnn
