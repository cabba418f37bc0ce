#include "npu/vendor.h"

#include <algorithm>

namespace openaclnn::npu {

std::string Vendor::take_messages() const {
  const char* text = api.aclGetRecentErrMsg != nullptr ? api.aclGetRecentErrMsg() : nullptr;
  std::string line = text != nullptr ? text : "";
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

}  // namespace openaclnn::npu
