#include "npu/operators.h"

#include <algorithm>
#include <array>
#include <utility>

#include "npu/library.h"

namespace openaclnn::npu {
namespace {

// Those that npu/forward.cpp can call. Any other operator of ours falls back.
constexpr std::array kNames = {"aclnnForeachCopy", "aclnnForeachSubScalar", "aclnnInplacePut",
                               "aclnnInplaceZero", "aclnnStack"};

std::vector<Library> open_libraries(const std::string& folder) {
  std::vector<Library> libraries{Library::open(folder + "libopapi_math.so"),
                                 Library::open(folder + "libopapi_nn.so")};
  // The older library holds everything, and does not mix with the newer ones.
  if (!libraries[0] && !libraries[1]) {
    const Library whole = Library::open(folder + "libopapi.so");
    if (whole) libraries.clear();
    libraries.push_back(whole);
  }
  return libraries;
}

}  // namespace

VendorOperators::VendorOperators(const std::string& folder) {
  const std::vector<Library> libraries = open_libraries(folder);
  for (const Library& library : libraries) {
    summary_ += summary_.empty() ? "" : "; ";
    summary_ += library ? "operators from " + library.path() : library.error();
  }
  const char* separator = "; the installation lacks ";
  for (const char* name : kNames) {
    const std::string phase_one = name + std::string("GetWorkspaceSize");
    const auto owner = std::ranges::find_if(libraries, [&](const Library& library) {
      return library.find(phase_one.c_str()) != nullptr && library.find(name) != nullptr;
    });
    if (owner == libraries.end()) {
      summary_.append(std::exchange(separator, ", ")).append(name);
      continue;
    }
    found_.push_back({name, owner->find(phase_one.c_str()),
                      reinterpret_cast<decltype(VendorOperator::phase_two)>(owner->find(name))});
  }
}

const VendorOperator* VendorOperators::find(const Operator& op) const {
  const auto found = std::ranges::find(found_, std::string_view(op.name), &VendorOperator::name);
  return found != found_.end() ? &*found : nullptr;
}

}  // namespace openaclnn::npu
