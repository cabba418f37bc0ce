// The library behind the names of the CANN-shaped tree, used as torch-npu does.
#include <dlfcn.h>

#include <array>

#include "support/support.h"

namespace openaclnn::test {
namespace {

class Tree : public testing::Test {
 protected:
  void SetUp() override {
    library_ = dlopen(CANN_LIBRARY, RTLD_NOW);
    ASSERT_NE(library_, nullptr) << dlerror();
  }
  void TearDown() override {
    if (library_ != nullptr) dlclose(library_);
  }

  void* find(const char* name) const { return dlsym(library_, name); }

  template <class Result = aclError, class... Args>
  Result call(const char* name, Args... args) const {
    void* function = find(name);
    if (function == nullptr) throw std::runtime_error(std::string(name) + " is missing");
    return reinterpret_cast<Result (*)(Args...)>(function)(args...);
  }

 private:
  void* library_ = nullptr;
};

TEST_F(Tree, SharesTheStateOfTheLibrary) {
  void* block = nullptr;
  ASSERT_THAT(call("aclrtMalloc", &block, size_t{1}, ACL_MEM_MALLOC_HUGE_FIRST), Succeeds());
  EXPECT_THAT(aclrtFree(block), Succeeds());
}

TEST_F(Tree, RefusesByNameWhatOnlyTheLoaderNeeds) {
  for (const char* name : {"aclmdlInitDump", "aclrtBinaryLoadFromData", "rtKernelLaunch",
                           "MsprofReportApi", "aclopSetAttrInt"}) {
    EXPECT_THAT(call(name), FailsWith(ACL_ERROR_API_NOT_SUPPORT, name));
    EXPECT_EQ(openaclnnGetLastErrorKind(), OPENACLNN_ERROR_UNIMPLEMENTED);
    EXPECT_EQ(dlsym(RTLD_DEFAULT, name), nullptr) << "libopenaclnn would hide the vendor's";
  }
}

TEST_F(Tree, LacksWhatWouldTurnAFeatureOn) {
  for (const char* name : {"aclmdlRICaptureGetInfo", "aclGetCompileopt", "aclGetCannAttribute",
                           "aclrtGetDeviceInfo", "aclrtMemcpyBatch", "aclrtPointerGetAttributes",
                           "aclnnSetPytorchRandom", "PTAGetExecCache"}) {
    EXPECT_EQ(find(name), nullptr) << name;
  }
}

TEST_F(Tree, AMissingOperatorIsAllThatTheMessageSays) {
  for (const char* execute : {"aclopCompileAndExecute", "aclopCompileAndExecuteV2"}) {
    EXPECT_THAT(call("aclSetCompileopt"), Succeeds());
    EXPECT_EQ(call<void*>("aclCreateTensorDesc"), nullptr);
    EXPECT_NE(call("aclSetTensorFormat"), 0);
    EXPECT_EQ(call(execute, "Digamma"), ACL_ERROR_OP_NOT_FOUND);
    EXPECT_EQ(call<size_t>("aclGetTensorDescNumDims"), 0U);
    call<void>("aclDestroyTensorDesc");
    EXPECT_THAT(take_messages(),
                testing::MatchesRegex(execute + std::string(": [^\n]* Digamma [^\n]*")));
  }
}

TEST_F(Tree, HasAVersionButNoDriver) {
  std::array<char, 128> text{};
  EXPECT_THAT(call("aclsysGetCANNVersion", 7, text.data()), FailsWith(kBadArgument, "driver"));
  EXPECT_THAT(call("aclsysGetCANNVersion", 0, text.data()), Succeeds());
  EXPECT_STREQ(text.data(), "9.0.0");
  text = {};
  EXPECT_THAT(call("aclsysGetVersionStr", "runtime", text.data()), Succeeds());
  EXPECT_STREQ(text.data(), "9.0.0");
}

TEST_F(Tree, CountsThreadsAsCores) {
  const ThreadCount threads(3);
  int64_t value = 0;
  EXPECT_THAT(call("aclGetDeviceCapability", 0U, 1, &value), Succeeds());
  EXPECT_EQ(value, 3);
  EXPECT_THAT(call("aclGetDeviceCapability", 0U, 3, &value), FailsWith(kBadArgument));
  EXPECT_THAT(call("aclGetDeviceCapability", 1U, 0, &value),
              FailsWith(ACL_ERROR_RT_INVALID_DEVICEID));
}

}  // namespace
}  // namespace openaclnn::test
