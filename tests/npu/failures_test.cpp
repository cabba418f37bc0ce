// Fails each call of the vendor in turn, on every route.
#include <limits>
#include <set>

#include "faults/heap.h"
#include "route.h"

namespace openaclnn::test {
namespace {

constexpr int kInjected = ACL_ERROR_RT_DRV_INTERNAL_ERROR;

// Plans a call and launches it twice with the vendor's call number `skip` failing, and names the
// function that failed. With NULL, the call needs fewer than that.
const char* attempt(const Call& call, int64_t skip, bool repeat, const char* only = nullptr) {
  const DeviceBuffer workspace{Bytes(4096)};
  const Invocation operands(call);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;

  standin::fail_call(skip, kInjected, only);
  aclnnStatus status = call.phase_one(operands.handles.data(), &size, &executor);
  EXPECT_EQ(executor != nullptr, status == ACLNN_SUCCESS);
  if (executor != nullptr) {
    if (repeat) expect_success(aclSetAclOpExecutorRepeatable(executor));
    status = call.phase_two(workspace.data(), size, executor, nullptr);
    if (repeat && status == ACLNN_SUCCESS) {
      status = call.phase_two(workspace.data(), size, executor, nullptr);
    }
  }
  const char* failed = standin::stop_failing();
  if (failed == nullptr) {
    EXPECT_THAT(status, Succeeds());
  } else {
    EXPECT_NE(status, ACLNN_SUCCESS) << failed;
    EXPECT_THAT(take_messages(), testing::AllOf(testing::StartsWith(call.name),
                                                testing::HasSubstr("failed on demand")));
  }
  if (repeat && executor != nullptr) {
    EXPECT_THAT(call.phase_two(workspace.data(), size, executor, nullptr), Succeeds())
        << "after a failure of " << failed;
    expect_success(aclDestroyAclOpExecutor(executor));
  }
  expect_success(aclrtSynchronizeStream(nullptr));
  // This also releases the text that was read last.
  EXPECT_EQ(take_messages(), "");
  return failed;
}

class Failures : public NpuTest {
 protected:
  // Fails every `step`th call of the vendor, or of `only` that function.
  void sweep(const Call& call, int64_t step = 1, const char* only = nullptr) {
    attempt(call, 0, false);  // Some storage is allocated on first use, and kept.
    attempt(call, std::numeric_limits<int64_t>::max(), true);
    for (const bool repeat : {false, true}) {
      for (int64_t skip = 0;; skip += step) {
        const standin::LiveObjects vendors = standin::live_objects();
        const int64_t bytes = heap::live_bytes();
        const char* failed = attempt(call, skip, repeat, only);
        ASSERT_EQ(heap::live_bytes(), bytes) << call << ", call " << skip;
        ASSERT_EQ(standin::live_objects(), vendors) << call << ", call " << skip;
        if (failed == nullptr) break;
        functions_failed.insert(failed);
      }
    }
  }

  std::set<std::string> functions_failed;
};

using testing::IsSupersetOf;

TEST_F(Failures, WhileForwarding) {
  for (const Call& call : sample_calls()) {
    sweep(call);
    EXPECT_THAT(functions_failed, IsSupersetOf({call.name, call.name + "GetWorkspaceSize"}));
  }
  EXPECT_THAT(functions_failed,
              IsSupersetOf({"aclGetTensorListSize", "aclGetViewShape", "aclGetViewStrides",
                            "aclGetStorageShape", "aclGetViewOffset", "aclGetDataType",
                            "aclGetFormat", "aclGetRawTensorAddr", "aclCreateTensor",
                            "aclCreateTensorList", "aclrtSynchronizeStream", "aclrtMemcpy"}));
}

TEST_F(Failures, WhileFallingBack) {
  standin::lack_dtype(ACL_FLOAT);
  for (const Call& call : sample_calls()) sweep(call);
  sweep(zero_call(noise(ACL_FLOAT, {20}).view({2, 3}, {10, 2})));
  const Tensor t = noise(ACL_INT32, {4});
  sweep(foreach_copy_call({t.slice(0, 3)}, {t.slice(1, 3)}));
  EXPECT_THAT(functions_failed,
              IsSupersetOf({"aclrtSynchronizeStream", "aclrtMemcpy", "aclrtMemcpy2d"}));
}

// A split makes thousands of calls, most of them alike. Fail a sample, and then each of those that
// come once for each part.
TEST_F(Failures, WhileSplitting) {
  const Tensors list = elements_of(noise(ACL_INT32, {257}), 257);
  const Call call = foreach_sub_scalar_call(list, tensor<int32_t>({1}), list);
  sweep(call, 331);
  for (const char* function :
       {"aclCreateTensorList", "aclnnForeachSubScalarGetWorkspaceSize", "aclnnForeachSubScalar"}) {
    sweep(call, 1, function);
    EXPECT_THAT(functions_failed, testing::Contains(function));
  }
}

TEST_F(Failures, ARefusedRebindingChangesNothing) {
  const Tensor first = tensor<float>({1});
  const Tensor second = tensor<float>({2});
  Invocation invocation(zero_call(first));
  require(invocation.plan());
  standin::fail_call(0, kInjected);
  EXPECT_THAT(aclSetTensorAddr(invocation.executor, 0, invocation.descriptor(0), second.data),
              FailsWith(kInjected, "failed on demand"));
  require(invocation.launch_and_wait());
  EXPECT_THAT(first, Holds({0}));
  EXPECT_THAT(second, Holds({2}));
}

}  // namespace
}  // namespace openaclnn::test
