#include "npu/discovery.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <type_traits>
#include <utility>
#include <vector>

#include "npu/library.h"

namespace openaclnn::npu {
namespace {

constexpr std::array kRuntimeFiles = {"libacl_rt.so", "libascendcl.so"};
constexpr const char* kBaseFile = "libnnopbase.so";
// Where the toolkit installs itself, where it did in CANN 8.3, and the smaller package NNAE.
constexpr std::array kDefaultFolders = {"/usr/local/Ascend/cann/lib64/",
                                        "/usr/local/Ascend/ascend-toolkit/latest/lib64/",
                                        "/usr/local/Ascend/nnae/latest/lib64/"};
constexpr const char* kListMember = "_ZNK13aclTensorListixEm";

// What we call ourselves. Any other function that is missing fails when the program calls it.
constexpr std::array kNeededOfRuntime = {"aclrtGetDeviceCount", "aclrtSynchronizeStream",
                                         "aclrtMemcpy"};
constexpr std::array kNeededOfBase = {
    "aclCreateTensor",      "aclDestroyTensor",     "aclCreateTensorList",
    "aclDestroyTensorList", "aclGetTensorListSize", kListMember,
    "aclGetViewShape",      "aclGetViewStrides",    "aclGetStorageShape",
    "aclGetViewOffset",     "aclGetFormat",         "aclGetDataType",
    "aclGetRawTensorAddr",  "aclSetRawTensorAddr",  "aclDestroyAclOpExecutor",
    "aclInitTensor"};

#define OPENACLNN_BIND(name) api.name = reinterpret_cast<decltype(api.name)>(library.find(#name));

void bind_runtime(RuntimeApi& api, const Library& library) {
  OPENACLNN_RUNTIME_FUNCTIONS(OPENACLNN_BIND)
}

void bind_base(Vendor& vendor, const Library& library) {
  RuntimeApi& api = vendor.api;
  OPENACLNN_DESCRIPTOR_FUNCTIONS(OPENACLNN_BIND)
  OPENACLNN_EXECUTOR_FUNCTIONS(OPENACLNN_BIND)
  vendor.list_member = reinterpret_cast<decltype(vendor.list_member)>(library.find(kListMember));
}

#undef OPENACLNN_BIND

void append(std::string& list, const char* separator, const std::string& item) {
  list += list.empty() ? item : separator + item;
}

// Why a library will not do, or "".
std::string defect_of(Library& library, std::span<const char* const> needed) {
  if (!library) return library.error();
  if (library.resolves_to_openaclnn(needed.front())) {
    library.close();
    return library.path() + " is openaclnn, not the vendor's";
  }
  std::string missing;
  for (const char* symbol : needed) {
    if (library.find(symbol) == nullptr) append(missing, ", ", symbol);
  }
  return missing.empty() ? "" : library.path() + " lacks " + missing;
}

// One try at one runtime library and its neighbours. The thread can find it while it lasts.
class Attempt {
 public:
  Attempt(const std::string& folder, const char* runtime_file)
      : runtime_path_(folder + runtime_file) {
    backend->vendor().folder = folder;
    current = this;
  }
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() { current = nullptr; }

  // Whether the vendor's runtime loaded. If not, `defect` stays empty when there is no such file.
  bool load_runtime() {
    Library runtime = Library::open(runtime_path_);
    if (runtime.is_absent()) return false;
    defect = defect_of(runtime, kNeededOfRuntime);
    if (!defect.empty()) return false;
    runtime_path_ = backend->vendor().runtime_path = runtime.path();
    bind_through_relays(runtime);
    count_status_ = backend->api().aclrtGetDeviceCount(&devices_);
    if (forwards_to_us_) {
      runtime.close();
      defect = runtime_path_ + " forwards to openaclnn, so it is not the vendor's";
      return false;
    }
    bind_runtime(backend->vendor().api, runtime);
    trusted_ = true;
    return true;
  }

  // Loading proves nothing: an installation without a driver links against stubs.
  bool find_device() {
    if (count_status_ == ACL_SUCCESS && devices_ > 0) return true;
    defect = runtime_path_ + " reports no device";
    if (count_status_ != ACL_SUCCESS) {
      defect += ": aclrtGetDeviceCount returned " + std::to_string(count_status_);
      if (const std::string said = backend->vendor().take_messages(); !said.empty())
        append(defect, ": ", said);
    }
    return false;
  }

  bool load_base() {
    base_path_ = backend->vendor().folder + kBaseFile;
    Library base = Library::open(base_path_);
    defect = defect_of(base, kNeededOfBase);
    bind_base(backend->vendor(), base);
    return defect.empty();
  }

  // A constructor is calling, so dlopen has not returned the library yet.
  const Backend* bind_early() {
    if (!trusted_) bind_through_relays(Library::already_open(runtime_path_));
    if (!base_path_.empty()) bind_base(backend->vendor(), Library::already_open(base_path_));
    return backend.get();
  }

  static constinit inline thread_local Attempt* current = nullptr;

  std::unique_ptr<NpuBackend> backend = std::make_unique<NpuBackend>();
  std::string defect;

 private:
  // Calls the runtime's function, unless that is what called us: it would do so again for ever.
  template <auto kEntry, class Result, class... Args>
  static Result relay(Args... args) {
    constinit thread_local bool inside = false;
    if (std::exchange(inside, true)) {
      current->forwards_to_us_ = true;
      if constexpr (std::is_pointer_v<Result>) {
        return nullptr;
      } else {
        return ACL_ERROR_RT_INTERNAL_ERROR;
      }
    }
    const Result result = (current->runtime_.*kEntry)(args...);
    inside = false;
    return result;
  }

  void bind_through_relays(const Library& runtime) {
    bind_runtime(runtime_, runtime);
    RuntimeApi& api = backend->vendor().api;
#define OPENACLNN_RELAY(name) \
  if (runtime_.name != nullptr) api.name = relay<&RuntimeApi::name>;
    OPENACLNN_RUNTIME_FUNCTIONS(OPENACLNN_RELAY)
#undef OPENACLNN_RELAY
  }

  std::string runtime_path_;
  std::string base_path_;
  RuntimeApi runtime_;  // What the relays call.
  bool forwards_to_us_ = false;
  bool trusted_ = false;
  aclError count_status_ = ACL_SUCCESS;
  uint32_t devices_ = 0;
};

std::vector<std::string> folders_to_search() {
  std::vector<std::string> folders;
  const auto add = [&](const std::string& folder) {
    if (std::ranges::find(folders, folder) == folders.end()) folders.push_back(folder);
  };
  // A second runtime beside the program's would know none of its contexts.
  for (const char* file : kRuntimeFiles) {
    const std::string path = loaded_path(file);
    if (!path.empty()) add(path.substr(0, path.rfind('/') + 1));
  }
  const char* home = secure_getenv("ASCEND_HOME_PATH");
  if (home != nullptr && *home != '\0') add(std::string(home) + "/lib64/");
  for (const char* folder : kDefaultFolders) add(folder);
  add("");
  return folders;
}

}  // namespace

Discovery discover() {
  std::string defects;
  std::string places;
  const auto give_up = [&] {
    return Discovery{nullptr, (defects.empty() ? "no CANN runtime was found" : defects) +
                                  " (looked for " + kRuntimeFiles[0] + " or " + kRuntimeFiles[1] +
                                  " in " + places + ")"};
  };
  for (const std::string& folder : folders_to_search()) {
    append(places, ", ", folder.empty() ? "the loader's path" : folder);
    for (const char* file : kRuntimeFiles) {
      Attempt attempt(folder, file);
      const bool has_runtime = attempt.load_runtime();
      if (has_runtime && attempt.find_device() && attempt.load_base()) {
        std::string reason = attempt.backend->vendor().finding();
        return {std::move(attempt.backend), std::move(reason)};
      }
      if (!attempt.defect.empty()) append(defects, "; ", attempt.defect);
      // Another installation's libraries would bind to this runtime.
      if (has_runtime) return give_up();
    }
  }
  return give_up();
}

const Backend* backend_being_loaded() {
  return Attempt::current != nullptr ? Attempt::current->bind_early() : nullptr;
}

bool vendor_relies_on_us() {
  const char* const symbol = kNeededOfBase.front();
  const std::string path = loaded_path(kBaseFile);
  return !path.empty() && we_interpose(symbol) &&
         Library::already_open(path).find(symbol) != nullptr;
}

}  // namespace openaclnn::npu
