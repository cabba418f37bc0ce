#include "strict/configuration.h"

#include <sys/stat.h>

#include <algorithm>
#include <string_view>

#include "core/system_file.h"

namespace openaclnn::strict {
namespace {

// Follows just enough of JSON to tell that key from the same words in a string or another object.
class DefaultDeviceFinder {
 public:
  // No token of JSON spans lines.
  void read(std::string_view line) {
    while (!line.empty()) {
      const char first = line.front();
      line.remove_prefix(1);
      if (first == '"') see_string(take_string(line));
      if (first == '{' || first == '[') ++depth_;
      if (first == '}' || first == ']') --depth_;
      if (first == ':' || first == ',' || first == '{') is_value_ = first == ':';
    }
  }

  bool found = false;
  Text device;

 private:
  static std::string_view take_string(std::string_view& line) {
    size_t end = 0;
    while (end < line.size() && line[end] != '"') end += line[end] == '\\' ? 2 : 1;
    const std::string_view content = line.substr(0, end);
    line.remove_prefix(std::min(end + 1, line.size()));
    return content;
  }

  void see_string(std::string_view text) {
    if (!is_value_) {
      if (depth_ == 1) in_section_ = text == "defaultDevice";
      at_key_ = depth_ == 2 && in_section_ && text == "default_device";
    } else if (at_key_ && depth_ == 2) {
      found = true;
      device.clear();
      device.append(text);
    }
  }

  int64_t depth_ = 0;
  bool is_value_ = false;
  bool in_section_ = false;
  bool at_key_ = false;
};

}  // namespace

Status read_configuration(const char* path, bool& has_default_device) {
  // A pipe or a device may never end.
  struct stat file{};
  if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return kOk;
  DefaultDeviceFinder finder;
  for_each_line(path, [&](std::string_view line) { finder.read(line); });
  if (finder.found && finder.device.view() != "0") {
    return fail(ACL_ERROR_RT_INVALID_DEVICEID,
                "configPath has the default_device \"{}\", but the only device is 0",
                finder.device.view());
  }
  has_default_device = finder.found;
  return kOk;
}

}  // namespace openaclnn::strict
