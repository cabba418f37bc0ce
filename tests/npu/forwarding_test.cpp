// What passes through to the vendor: handles, statuses, messages and its own executors.
#include <dlfcn.h>

#include "aclnn/weight_size.h"
#include "route.h"
#include "standin/vendor_only.h"

namespace openaclnn::test {
namespace {

using Forwarding = NpuTest;

#define VENDOR(name)                   \
  reinterpret_cast<decltype(&(name))>( \
      dlsym(dlopen("libopapi_nn.so", RTLD_NOW | RTLD_NOLOAD), #name))

Call vendor_only_call(const Tensor& self, const Tensor& out) {
  return {"aclnnVendorOnly",
          {{"self", {self}}, {"out", {out}, false, true}},
          [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return VENDOR(aclnnVendorOnlyGetWorkspaceSize)(static_cast<aclTensor*>(handles[0]),
                                                           static_cast<aclTensor*>(handles[1]),
                                                           size, executor);
          },
          VENDOR(aclnnVendorOnly)};
}

// The operator libraries are loaded when they are first needed.
void load_operators() { openaclnnGetBackendReason(); }

TEST_F(Forwarding, TheRuntimeIsTheVendors) {
  EXPECT_STREQ(aclrtGetSocName(), "StandIn");
  EXPECT_EQ(aclInit(nullptr), ACL_ERROR_REPEAT_INITIALIZE);
  EXPECT_THAT(aclrtSetDevice(9), FailsWith(ACL_ERROR_RT_INVALID_DEVICEID, "stand-in"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

template <class... Parameters>
void expect_forwarded(const char* name, aclError (*function)(Parameters...),
                      std::type_identity_t<Parameters>... arguments) {
  EXPECT_THAT(function(arguments...), FailsWith(ACL_ERROR_RT_NO_PERMISSION, "stand-in", name));
  EXPECT_EQ(standin::last_unknown_call(), standin::words(arguments...)) << name;
}

#define EXPECT_FORWARDED(function, ...) expect_forwarded(#function, function, __VA_ARGS__)

// The CPU back end would refuse each of these calls.
TEST_F(Forwarding, VirtualMemoryAndOptionsAreTheVendors) {
  aclrtPhysicalMemProp kind{ACL_MEM_HANDLE_TYPE_NONE,
                            ACL_MEM_ALLOCATION_TYPE_PINNED,
                            ACL_HBM_MEM_HUGE,
                            {9, ACL_MEM_LOCATION_TYPE_DEVICE},
                            0};
  void* address = &kind;
  size_t size = 0;
  EXPECT_FORWARDED(aclrtSetDeviceSatMode, ACL_RT_OVERFLOW_MODE_SATURATION);
  EXPECT_FORWARDED(aclrtMemGetAllocationGranularity, &kind, ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM,
                   &size);
  EXPECT_FORWARDED(aclrtMallocPhysical, &address, 1, &kind, 2);
  EXPECT_FORWARDED(aclrtReserveMemAddress, &address, 1, 3, &size, 4);
  EXPECT_FORWARDED(aclrtMapMem, address, 1, 2, &size, 3);
  EXPECT_FORWARDED(aclrtUnmapMem, address);
  EXPECT_FORWARDED(aclrtFreePhysical, &size);
  EXPECT_FORWARDED(aclrtReleaseMemAddress, address);
}

TEST_F(Forwarding, TheSizeOfAWeightIsTheVendors) {
  uint64_t size = 0;
  EXPECT_THAT(aclnnCalculateMatmulWeightSizeV2(nullptr, ACL_INT8, &size), Succeeds());
  EXPECT_EQ(standin::last_unknown_call(), standin::words(0, ACL_INT8, &size));
}

TEST_F(Forwarding, TheHostCannotTouchDeviceMemory) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Tensor t = tensor<float>({1});
  EXPECT_DEATH(*static_cast<volatile float*>(t.data) = 0, "");
}

TEST_F(Forwarding, DescriptorsAreTheVendorsAndNoStricter) {
  const Dims dims(OPENACLNN_MAX_RANK + 1, 1);
  Invocation invocation(zero_call(tensor<float>({1}).shaped(dims)));
  EXPECT_EQ(standin::live_objects().tensors, 1);
  EXPECT_THAT(invocation.plan(), FailsWith(ACLNN_ERR_PARAM_INVALID, "selfRef", "26"));
}

TEST_F(Forwarding, OurGettersReadTheVendorsDescriptors) {
  const Invocation invocation(zero_call(noise(ACL_FLOAT, {12}).view({2, 3}, {6, 2})));
  const auto read = [&](auto getter) {
    Dims values(OPENACLNN_MAX_RANK);
    uint64_t count = 0;
    expect_success(getter(invocation.descriptor(0), values.data(), values.size(), &count));
    values.resize(count);
    return values;
  };
  EXPECT_EQ(read(openaclnnGetViewShape), (Dims{2, 3}));
  EXPECT_EQ(read(openaclnnGetViewStrides), (Dims{6, 2}));
  EXPECT_EQ(read(openaclnnGetStorageShape), (Dims{12}));
}

TEST_F(Forwarding, OurMessagesComeFirstAndThenTheVendors) {
  EXPECT_NE(aclrtSetDevice(9), ACL_SUCCESS);
  EXPECT_NE(aclnnInplaceZero(nullptr, 0, nullptr, nullptr), ACLNN_SUCCESS);
  EXPECT_THAT(take_messages(),
              testing::MatchesRegex("aclnnInplaceZero: [^\n]*\nstand-in: aclrtSetDevice.*"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

TEST_F(Forwarding, OurOperatorsAndTheVendorsShareTensorsAndStreams) {
  load_operators();
  aclrtStream stream = nullptr;
  require(aclrtCreateStream(&stream));
  const Tensor t = tensor<float>({5, 7});
  Invocation ours(foreach_sub_scalar_call({t}, tensor<float>({1}), {t}));
  Invocation theirs(vendor_only_call(t, t));
  theirs.handles = {ours.descriptor(0), ours.descriptor(2)};
  ours.plan_repeatable();
  require(theirs.plan());
  require(ours.launch(stream));
  require(theirs.launch(stream));
  require(ours.launch_and_wait(stream));
  EXPECT_THAT(t, Holds({-5, -7}));
  expect_success(aclrtDestroyStream(stream));
}

TEST_F(Forwarding, TheVendorsExecutorsGoToTheVendor) {
  load_operators();
  const Tensor x = counting(ACL_INT16, {3}, 1);
  const Tensor first = noise(ACL_INT16, {3});
  const Tensor second = noise(ACL_INT16, {3});
  Invocation theirs(vendor_only_call(x, first));
  theirs.plan_repeatable();
  require(theirs.launch());
  require(aclSetOutputTensorAddr(theirs.executor, 0, theirs.descriptor(1), second.data));
  require(theirs.launch_and_wait());
  EXPECT_THAT(first, Holds({-1, -2, -3}));
  EXPECT_THAT(second, Holds({-1, -2, -3}));

  Invocation cached(vendor_only_call(x, first));
  require(cached.plan());
  EXPECT_THAT(aclSetAclOpExecutorRepeatable(cached.executor),
              FailsWith(ACLNN_ERR_INNER, "cached plan"));
}

// No check or route of ours applies then, so this also shows the quirks that the routes avoid.
TEST_F(Forwarding, OurPhaseTwoTakesTheExecutorOfTheVendorsPhaseOne) {
  load_operators();
  const Tensor nibbles = tensor_of_bytes(ACL_FLOAT4_E2M1, {0xFF, 0xFF});
  Call clear = zero_call(nibbles.slice(1, 1));
  clear.phase_one = [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
    return VENDOR(aclnnInplaceZeroGetWorkspaceSize)(static_cast<aclTensor*>(handles[0]), size,
                                                    executor);
  };
  EXPECT_EQ(route_of(clear), "forward");
  EXPECT_THAT(nibbles, HoldsBytes({0x00, 0xFF}));

  const Tensor out = tensor(ACL_UINT8, std::vector<double>(257, 0));
  Call copy = foreach_copy_call(Tensors(257, tensor<uint8_t>({1})), elements_of(out, 257));
  copy.phase_one = [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
    return VENDOR(aclnnForeachCopyGetWorkspaceSize)(static_cast<aclTensorList*>(handles[0]),
                                                    static_cast<aclTensorList*>(handles[1]), size,
                                                    executor);
  };
  EXPECT_EQ(route_of(copy), "forward");
  EXPECT_EQ(std::ranges::count(out.bytes(), 1), 256);
}

}  // namespace
}  // namespace openaclnn::test
