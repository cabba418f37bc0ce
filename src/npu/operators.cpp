#include "npu/operators.h"

#include <dirent.h>

#include <algorithm>
#include <memory>
#include <set>

#include "core/locks.h"

namespace openaclnn::npu {
namespace {

// Releases divide the operators among files in different ways, so all that are there count.
std::set<std::string> files_in(const std::string& folder) {
  std::set<std::string> files = {"libopapi_math.so", "libopapi_nn.so"};
  struct Close {
    void operator()(DIR* listing) const { closedir(listing); }
  };
  const std::unique_ptr<DIR, Close> listing(opendir(folder.c_str()));
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if ((name.starts_with("libopapi_") || name.starts_with("libaclnn_")) && name.ends_with(".so"))
      files.emplace(name);
  }
  return files;
}

}  // namespace

VendorOperators::VendorOperators(const std::string& folder) : whole_path_(folder + "libopapi.so") {
  for (const std::string& file : files_in(folder))
    libraries_.push_back(Library::open(folder + file));
  if (std::ranges::none_of(libraries_, &Library::operator bool)) {
    const Library whole = Library::open(whole_path_);
    if (whole) libraries_.clear();
    libraries_.push_back(whole);
  }
  for (const Library& library : libraries_) {
    summary_ += summary_.empty() ? "" : "; ";
    summary_ += library ? "operators from " + library.path() : library.error();
  }
}

std::optional<VendorOperator> VendorOperators::look_up(const std::string& name) const {
  const auto in = [&](const Library& library) -> std::optional<VendorOperator> {
    const VendorOperator found{
        library.find((name + "GetWorkspaceSize").c_str()),
        reinterpret_cast<decltype(VendorOperator::phase_two)>(library.find(name.c_str()))};
    if (found.phase_one == nullptr || found.phase_two == nullptr) return std::nullopt;
    return found;
  };
  for (const Library& library : libraries_) {
    if (const auto found = in(library)) return found;
  }
  // The older library holds everything. It is not meant to mix with the newer, so it comes last.
  return in(Library::open(whole_path_));
}

void* VendorOperators::find_function(const char* name) const {
  for (const Library& library : libraries_) {
    if (void* found = library.find(name)) return found;
  }
  return Library::open(whole_path_).find(name);
}

const VendorOperator* VendorOperators::find(const Operator& op) const {
  std::unique_lock lock(locks.vendor);
  auto entry = found_.find(&op);
  if (entry == found_.end()) {
    lock.unlock();
    const std::optional<VendorOperator> found = look_up(op.name);
    lock.lock();
    entry = found_.emplace(&op, found).first;
  }
  const std::optional<VendorOperator>& found = entry->second;
  return found ? &*found : nullptr;
}

}  // namespace openaclnn::npu
