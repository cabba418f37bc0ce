// Loads the libraries that its arguments name, as "local:PATH" or "global:PATH", then openaclnn,
// and reports what came of it. With a device it mixes our operators with one of the vendor's.
#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include "acl/acl.h"
#include "aclnnop/aclnn_ops_nn.h"
#include "openaclnn/openaclnn.h"
#include "standin/control.h"
#include "standin/vendor_only.h"

namespace {

void* ours = nullptr;

void* open_library(const char* path, int scope) {
  void* library = dlopen(path, RTLD_NOW | scope);
  if (library != nullptr) return library;
  std::printf("%s\n", dlerror());
  std::exit(1);
}

#define FROM(library, name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))
#define OURS(name) FROM(ours, name)

bool succeeded(const char* step, int status) {
  if (status == 0) return true;
  const char* message = OURS(aclGetRecentErrMsg)();
  std::printf("%s: %d %s\n", step, status, message != nullptr ? message : "");
  return false;
}

#define MUST(call) \
  if (!succeeded(#call, call)) std::exit(1)

void* device_memory(size_t size) {
  void* address = nullptr;
  MUST(OURS(aclrtMalloc)(&address, size, ACL_MEM_MALLOC_HUGE_FIRST));
  return address;
}

aclTensor* pair_at(void* data, int64_t offset) {
  const int64_t extent = 2;
  const int64_t stored = 6;
  return OURS(aclCreateTensor)(&extent, 1, ACL_FLOAT, nullptr, offset, ACL_FORMAT_ND, &stored, 1,
                               data);
}

// The vendor negates the first pair into the second, which we copy into the third.
void mix(void* vendor) {
  std::array<float, 6> values{1, 2};
  MUST(OURS(aclrtSetDevice)(0));
  aclrtStream stream = nullptr;
  MUST(OURS(aclrtCreateStream)(&stream));
  void* data = device_memory(sizeof values);
  void* workspace = device_memory(1024);
  MUST(OURS(aclrtMemcpy)(data, sizeof values, values.data(), sizeof values, ACL_MEMCPY_DEFAULT));
  aclTensor* first = pair_at(data, 0);
  aclTensor* second = pair_at(data, 2);
  aclTensor* third = pair_at(data, 4);
  aclTensorList* x = OURS(aclCreateTensorList)(&second, 1);
  aclTensorList* out = OURS(aclCreateTensorList)(&third, 1);

  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  MUST(FROM(vendor, aclnnVendorOnlyGetWorkspaceSize)(first, second, &size, &executor));
  MUST(FROM(vendor, aclnnVendorOnly)(workspace, size, executor, stream));
  MUST(OURS(aclnnForeachCopyGetWorkspaceSize)(x, out, &size, &executor));
  MUST(OURS(aclnnForeachCopy)(workspace, size, executor, stream));
  MUST(OURS(aclrtSynchronizeStream)(stream));
  MUST(OURS(aclrtMemcpy)(values.data(), sizeof values, data, sizeof values, ACL_MEMCPY_DEFAULT));
  std::printf("mixed: %g %g by %s\n", values[4], values[5], OURS(openaclnnGetLastRoute)());

  MUST(OURS(aclDestroyTensor)(first));
  MUST(OURS(aclDestroyTensorList)(x));
  MUST(OURS(aclDestroyTensorList)(out));
  succeeded("aclrtResetDeviceForce", OURS(aclrtResetDeviceForce)(0));
}

void plan_on_the_host() {
  std::array<float, 6> values{};
  aclTensor* tensor = pair_at(values.data(), 0);
  aclTensorList* list = OURS(aclCreateTensorList)(&tensor, 1);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  if (succeeded("phase one",
                OURS(aclnnForeachCopyGetWorkspaceSize)(list, list, &size, &executor))) {
    MUST(OURS(aclDestroyAclOpExecutor)(executor));
    std::printf("planned\n");
  }
  MUST(OURS(aclDestroyTensorList)(list));
}

void race_to_be_first() {
  std::array<std::jthread, 8> threads;
  for (std::jthread& thread : threads) thread = std::jthread(OURS(openaclnnGetBackendReason));
}

}  // namespace

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    open_library(argument.substr(argument.find(':') + 1).c_str(),
                 argument.starts_with("global:") ? RTLD_GLOBAL : RTLD_LOCAL);
  }
  ours = open_library(OPENACLNN_LIBRARY, RTLD_LOCAL);
  if (std::getenv("PROBE_RACE") != nullptr) race_to_be_first();
  const std::string backend = OURS(openaclnnGetBackend)();
  std::printf("backend: %s\nreason: %s\n", backend.c_str(), OURS(openaclnnGetBackendReason)());
  std::printf("start-ups: %d\n", static_cast<int>(standin::activity().start_ups));
  succeeded("aclInit", OURS(aclInit)(nullptr));
  if (backend == "cpu") {
    plan_on_the_host();
    return 0;
  }
  for (const char* name : {"libopapi_math.so", "libopapi.so"}) {
    if (void* vendor = dlopen(name, RTLD_NOW | RTLD_NOLOAD)) mix(vendor);
  }
}
