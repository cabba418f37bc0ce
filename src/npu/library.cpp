#include "npu/library.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <utility>

#include "core/locks.h"

namespace openaclnn::npu {
namespace {

void* look_up(void* handle, const char* symbol) {
  void* address = dlsym(handle, symbol);
  if (address == nullptr) dlerror();  // The program must not find our failure there.
  return address;
}

// Identifies the library or executable that holds an address.
const void* owner_of(const void* address) {
  Dl_info info{};
  return address != nullptr && dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

const void* ourselves() { return owner_of(reinterpret_cast<const void*>(&look_up)); }

}  // namespace

// Not RTLD_DEEPBIND, under which AddressSanitizer aborts: that the vendor's calls of its own
// public names may pass through us does no harm. Not RTLD_NOW, under which one unresolved function
// that nobody calls would cost us the whole library.
Library::Library(const std::string& path, int flags) : path_(path) {
  const UsingLoader using_loader;
  handle_ = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL | flags);
  const link_map* map = nullptr;
  if (handle_ != nullptr && dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0) {
    if (path.find('/') == std::string::npos) path_ = map->l_name;
  } else if (const char* error = dlerror()) {
    error_ = error;
  }
}

Library Library::open(const std::string& path) { return {path, 0}; }

Library Library::already_open(const std::string& path) { return {path, RTLD_NOLOAD}; }

bool Library::is_absent() const {
  if (handle_ != nullptr) return false;
  if (path_.find('/') != std::string::npos) return access(path_.c_str(), F_OK) != 0;
  // The loader starts with the full path of a file that it found, or the name of a dependency.
  return error_.starts_with(path_ + ":");
}

void* Library::find(const char* symbol) const {
  return handle_ == nullptr || resolves_to_openaclnn(symbol) ? nullptr : look_up(handle_, symbol);
}

bool Library::resolves_to_openaclnn(const char* symbol) const {
  if (handle_ == nullptr) return false;
  // dladdr is slow on the vendor's huge symbol tables, so ask it only if a copy is within reach.
  const void* marker = look_up(handle_, "openaclnnGetVersion");
  return marker != nullptr && owner_of(look_up(handle_, symbol)) == owner_of(marker);
}

void Library::close() {
  const UsingLoader using_loader;
  dlclose(std::exchange(handle_, nullptr));
}

// Not dlopen with RTLD_NOLOAD. That searches the loader's path too, and on finding a link to us
// there it would make us answer to the vendor's name from then on.
std::string loaded_path(std::string_view file) {
  struct Search {
    std::string_view file;
    const char* found;
  } search{file, ""};
  const UsingLoader using_loader;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* opaque) {
        auto& wanted = *static_cast<Search*>(opaque);
        const std::string_view path = library->dlpi_name;
        if (path.substr(path.rfind('/') + 1) != wanted.file) return 0;
        wanted.found = library->dlpi_name;
        return 1;
      },
      &search);
  return search.found;
}

bool we_interpose(const char* symbol) {
  const UsingLoader using_loader;
  // RTLD_DEFAULT would search our own scope as well as the global one.
  return owner_of(look_up(dlopen(nullptr, RTLD_NOW), symbol)) == ourselves();
}

}  // namespace openaclnn::npu
