// How ggml describes its weights: at an offset that the storage dims leave out, and as FRACTAL_NZ.
#include "aclnnop/aclnn_trans_matmul_weight.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

Tensor pair_at(const Tensor& whole, int64_t offset) {
  return whole.slice(offset, 2).with_storage_dims({2});
}

TEST(OmittedOffset, IsAcceptedWithinAnAllocation) {
  const Tensor whole = tensor<float>({1, 2, 3, 4});
  EXPECT_THAT(zero(pair_at(whole, 2)), Succeeds());
  EXPECT_THAT(whole, Holds({1, 2, 0, 0}));
  EXPECT_THAT(zero(pair_at(whole, 3)), FailsWith(kInvalid, "selfRef", "storage dims"));
}

TEST(OmittedOffset, ExcusesNothingElse) {
  const Tensor whole = tensor<float>({1, 2, 3, 4});
  EXPECT_THAT(zero(whole.slice(1, 3).with_storage_dims({2})), FailsWith(kInvalid, "storage dims"));
  float host[4] = {};
  EXPECT_THAT(plan(zero_call(pair_at(borrowed(host, ACL_FLOAT, {4}), 2))),
              FailsWith(kInvalid, "storage dims"));
}

TEST(OmittedOffset, IsCheckedAgainAfterRebinding) {
  const Tensor small = tensor<float>({1, 2, 3});
  float host[4] = {1, 2, 3, 4};
  Invocation invocation(zero_call(pair_at(tensor<float>({1, 2, 3, 4}), 2)));
  invocation.plan_repeatable();
  for (void* data : {small.data, static_cast<void*>(host)}) {
    require(aclSetTensorAddr(invocation.executor, 0, invocation.descriptor(0), data));
    EXPECT_THAT(invocation.launch(), FailsWith(kInvalid, "selfRef"));
  }
  EXPECT_THAT(small, Holds({1, 2, 3}));
  EXPECT_EQ(host[2], 3);
}

Outcome mm(const Tensor& self, const Tensor& mat2, const Tensor& out) {
  return run({"aclnnMm",
              {{"self", {self}}, {"mat2", {mat2}}, {"out", {out}, false, true}},
              [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
                const auto given = [&](int i) { return static_cast<aclTensor*>(handles[i]); };
                return aclnnMmGetWorkspaceSize(given(0), given(1), given(2), 0, size, executor);
              },
              aclnnMm});
}

TEST(FractalNz, IsReadByItsStridesOnlyAsAWeight) {
  const Tensor x = tensor<float>({1, 10}).shaped({1, 2});
  const Tensor weight = tensor<float>({1, 2, 3, 4}).view({2, 2}, {1, 2});
  const Tensor out = noise(ACL_FLOAT, {1, 2});
  const auto tiled = [](const Tensor& t) { return t.with_format(ACL_FORMAT_FRACTAL_NZ); };
  EXPECT_THAT(mm(x, tiled(weight), out), Succeeds());
  EXPECT_THAT(out, Holds({21, 43}));

  EXPECT_THAT(mm(tiled(x), weight, out), FailsWith(kInvalid, "self has format 29"));
  EXPECT_THAT(mm(x, weight, tiled(out)), FailsWith(kInvalid, "out has format 29"));
  EXPECT_THAT(mm(x, weight.with_format(ACL_FORMAT_FRACTAL_Z), out), FailsWith(kInvalid, "format"));
  EXPECT_THAT(mm(x, tiled(weight).with_storage_dims({3}), out), FailsWith(kInvalid, "storage"));
}

aclnnStatus weight_size(const Dims& dims, uint64_t* size, aclDataType dtype = ACL_FLOAT16) {
  const aclIntArray* shape = aclCreateIntArray(dims.data(), dims.size());
  const aclnnStatus status = aclnnCalculateMatmulWeightSizeV2(shape, dtype, size);
  expect_success(aclDestroyIntArray(shape));
  return status;
}

TEST(WeightSize, CountsWholeTiles) {
  uint64_t size = 0;
  require(weight_size({3, 16, 17}, &size));
  EXPECT_EQ(size, 3U * 16 * 32);
  require(weight_size({INT64_MAX, INT64_MAX, 0}, &size));
  EXPECT_EQ(size, 0U);
}

TEST(WeightSize, RefusesWhatIsNoWeight) {
  uint64_t size = 7;
  for (const Dims& dims : {Dims{}, Dims{4}, Dims{4, -1}, Dims{INT64_MAX, 1}})
    EXPECT_THAT(weight_size(dims, &size), FailsWith(kInvalid, "tensorShape"));
  EXPECT_THAT(weight_size({1, 1}, &size, ACL_DT_UNDEFINED), FailsWith(kInvalid, "dataType"));
  EXPECT_THAT(weight_size({1, 1}, nullptr), FailsWith(kNull, "weightTensorSize"));
  EXPECT_THAT(aclnnCalculateMatmulWeightSizeV2(nullptr, ACL_FLOAT, &size), FailsWith(kNull));
  EXPECT_EQ(size, 7U);
}

}  // namespace
}  // namespace openaclnn::test
