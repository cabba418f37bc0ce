// Operators without a page: the vendor gets the call as it is, and we stand in only if it refuses.
#include <dlfcn.h>

#include <array>

#include "route.h"

namespace openaclnn::test {
namespace {

using Untouched = NpuTest;
using OwnedScalar = std::unique_ptr<aclScalar, decltype(&aclDestroyScalar)>;

OwnedScalar scalar(double value) { return {aclCreateScalar(&value, ACL_DOUBLE), aclDestroyScalar}; }

Call muls_call(const Tensor& self, const aclScalar* other) {
  return {"aclnnInplaceMuls",
          {{"self", {self}, false, true}},
          [other](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return aclnnInplaceMulsGetWorkspaceSize(static_cast<aclTensor*>(handles[0]), other,
                                                    size, executor);
          },
          aclnnInplaceMuls};
}

Call sum_call(const Tensor& self, const aclIntArray* dims, const Tensor& out) {
  return {"aclnnReduceSum",
          {{"self", {self}}, {"out", {out}, false, true}},
          [dims](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return aclnnReduceSumGetWorkspaceSize(static_cast<aclTensor*>(handles[0]), dims, true,
                                                  ACL_INT64, static_cast<aclTensor*>(handles[1]),
                                                  size, executor);
          },
          aclnnReduceSum};
}

TEST_F(Untouched, TheVendorGetsTheVeryArgumentsAndHandsOutItsExecutor) {
  standin::accept_unknown_operators(true);
  const int64_t dim = 7;
  const aclIntArray* dims = aclCreateIntArray(&dim, 1);
  // Our rules would refuse the format, the axis and the shape.
  const Tensor self = noise(ACL_INT32, {4}).with_format(ACL_FORMAT_FRACTAL_NZ);
  Invocation sum(sum_call(self, dims, noise(ACL_INT64, {3})));
  require(sum.plan());
  EXPECT_EQ(standin::last_unknown_call(),
            standin::words(sum.handles[0], dims, true, ACL_INT64, sum.handles[1]));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(sum.executor) % 2, 0U) << "ours are odd";
  const int64_t launches = standin::activity().launches;
  EXPECT_THAT(sum.launch_and_wait(), Succeeds());
  EXPECT_EQ(standin::activity().launches, launches + 1);
  EXPECT_STREQ(openaclnnGetLastRoute(), "forward");
  expect_success(aclDestroyIntArray(dims));
}

TEST_F(Untouched, ARefusedCallFallsBackWithItsScalar) {
  const Tensor self = tensor<float>({1, 2});
  EXPECT_EQ(route_of(muls_call(self, scalar(2.5).get())), "fallback");
  EXPECT_THAT(self, Holds({2.5, 5}));
  EXPECT_EQ(take_messages(), "");
}

TEST_F(Untouched, ARefusedCallFallsBackWithItsArray) {
  const int64_t dim = -1;
  const aclIntArray* dims = aclCreateIntArray(&dim, 1);
  const Tensor out = noise(ACL_INT64, {2, 1});
  EXPECT_EQ(route_of(sum_call(counting(ACL_INT32, {2, 3}), dims, out)), "fallback");
  EXPECT_THAT(out, Holds({3, 12}));
  expect_success(aclDestroyIntArray(dims));
}

TEST_F(Untouched, ARefusedCallFallsBackWithItsListOfScalars) {
  const std::array<const aclScalar*, 2> members = {scalar(2).release(), scalar(4).release()};
  const aclScalarList* divisors = aclCreateScalarList(members.data(), members.size());
  const Tensor whole = tensor<float>({8, 8});
  const Call divide{"aclnnForeachDivScalarList",
                    {{"x", elements_of(whole, 2), true, true}},
                    [&](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
                      auto* list = static_cast<aclTensorList*>(handles[0]);
                      return aclnnForeachDivScalarListGetWorkspaceSize(list, divisors, list, size,
                                                                       executor);
                    },
                    aclnnForeachDivScalarList};
  EXPECT_EQ(route_of(divide), "fallback");
  EXPECT_THAT(whole, Holds({4, 2}));

  expect_success(aclDestroyScalarList(divisors));
  EXPECT_THAT(run(muls_call(whole, members[0])), FailsWith(kInvalid, "other cannot be read"));
}

TEST_F(Untouched, AScalarFromTheVendorItselfIsNotGuessedAt) {
  void* base = dlopen("libnnopbase.so", RTLD_NOW | RTLD_NOLOAD);
  const auto create = reinterpret_cast<decltype(&aclCreateScalar)>(dlsym(base, "aclCreateScalar"));
  double value = 3;
  scalar(2).reset();  // The next is likely to get its address.
  const OwnedScalar theirs(create(&value, ACL_DOUBLE), aclDestroyScalar);
  EXPECT_THAT(run(muls_call(tensor<float>({1}), theirs.get())),
              FailsWith(kInvalid, "was not made through openaclnn"));
}

TEST_F(Untouched, WhatBothRefuseKeepsTheVendorsStatusAndBothMessages) {
  standin::fail_call(0, kTiling, "aclnnInplaceMuls");
  EXPECT_THAT(run(muls_call(tensor<int32_t>({1}), scalar(0.5).get())),
              FailsWith(kTiling, "cannot be cast", "failed on demand"));
}

Call transform_call(const Tensor& weight) {
  return {"aclnnTransMatmulWeight",
          {{"mmWeightRef", {weight}, false, true}},
          [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return aclnnTransMatmulWeightGetWorkspaceSize(static_cast<aclTensor*>(handles[0]), size,
                                                          executor);
          },
          aclnnTransMatmulWeight};
}

// On a device the weight really is in tiles, which the host would misread.
TEST_F(Untouched, ATiledWeightDoesNotFallBack) {
  const Tensor weight = noise(ACL_FLOAT16, {16, 16}).with_format(ACL_FORMAT_FRACTAL_NZ);
  EXPECT_THAT(run(transform_call(weight)), FailsWith(kInvalid, "format 29"));
}

// The host would leave it as it is, and the vendor's products would then read it as tiles.
TEST_F(Untouched, AWeightThatIsToBeTiledDoesNotFallBack) {
  EXPECT_THAT(run(transform_call(noise(ACL_FLOAT16, {16, 16}))),
              FailsWith(kInvalid, "cannot stand in", "the vendor refused"));
}

// The other of the two may run on the device.
TEST_F(Untouched, PoolingWithAMaskDoesNotFallBack) {
  constexpr int64_t kTwos[] = {2, 2}, kZeros[] = {0, 0}, kOnes[] = {1, 1};
  const aclIntArray* window = aclCreateIntArray(kTwos, 2);
  const aclIntArray* padding = aclCreateIntArray(kZeros, 2);
  const aclIntArray* dilation = aclCreateIntArray(kOnes, 2);
  const Tensor image = noise(ACL_FLOAT, {1, 1, 2, 2});
  const Tensor pooled = noise(ACL_FLOAT, {1, 1, 1, 1});
  const Tensor mask = noise(ACL_INT8, {1, 1, 4, 64});
  const auto at = [](void* const* handles, int i) { return static_cast<aclTensor*>(handles[i]); };
  const Call forwards{
      "aclnnMaxPool2dWithMask",
      {{"self", {image}}, {"out", {pooled}, false, true}, {"mask", {mask}, false, true}},
      [&](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
        return aclnnMaxPool2dWithMaskGetWorkspaceSize(at(handles, 0), window, window, padding,
                                                      dilation, false, at(handles, 1),
                                                      at(handles, 2), size, executor);
      },
      aclnnMaxPool2dWithMask};
  const Call backwards{"aclnnMaxPool2dWithMaskBackward",
                       {{"gradOutput", {pooled}}, {"mask", {mask}}, {"out", {image}, false, true}},
                       [&](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
                         return aclnnMaxPool2dWithMaskBackwardGetWorkspaceSize(
                             at(handles, 0), at(handles, 2), at(handles, 1), window, window,
                             padding, dilation, false, at(handles, 2), size, executor);
                       },
                       aclnnMaxPool2dWithMaskBackward};
  EXPECT_THAT(run(forwards), FailsWith(kInvalid, "cannot stand in"));
  EXPECT_THAT(run(backwards), FailsWith(kInvalid, "cannot stand in"));
  for (const aclIntArray* array : {window, padding, dilation})
    expect_success(aclDestroyIntArray(array));
}

TEST_F(Untouched, AFailureThatIsNoRefusalDoesNotFallBack) {
  standin::fail_call(0, ACLNN_ERR_RUNTIME_ERROR, "aclnnInplaceMuls");
  EXPECT_THAT(run(muls_call(tensor<float>({1}), scalar(2).get())),
              FailsWith(ACLNN_ERR_RUNTIME_ERROR));
}

TEST_F(Untouched, TheFallbackPolicyHolds) {
  require(openaclnnSetFallback(OPENACLNN_FALLBACK_ERROR));
  EXPECT_THAT(run(muls_call(tensor<float>({1}), scalar(2).get())),
              FailsWith(kInvalid, "OPENACLNN_FALLBACK"));
}

}  // namespace
}  // namespace openaclnn::test
