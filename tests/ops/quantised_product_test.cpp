// Layouts of a quantised weight that PyTorch, and so the oracle, cannot make.
#include "support/support.h"

namespace openaclnn::test {
namespace {

Call quantised_product(const Tensor& x, const Tensor& weight, const Tensor& y) {
  return {"aclnnWeightQuantBatchMatmulV2",
          {{"x", {x}},
           {"weight", {weight}},
           {"antiquantScale", {tensor(ACL_FLOAT16, {2}).shaped({1, 1})}},
           {"y", {y}, false, true}},
          [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            const auto at = [&](size_t i) { return static_cast<aclTensor*>(handles[i]); };
            return aclnnWeightQuantBatchMatmulV2GetWorkspaceSize(
                at(0), at(1), at(2), nullptr, nullptr, nullptr, nullptr, 32, at(3), size, executor);
          },
          aclnnWeightQuantBatchMatmulV2};
}

using QuantisedProduct = CpuOnly;

TEST_F(QuantisedProduct, TakesAnyStrideForItsOnlyColumn) {
  const Tensor x = tensor(ACL_FLOAT16, std::vector<double>(32, 1)).shaped({1, 32});
  const Tensor weight = counting(ACL_INT8, {32}).view({32, 1}, {1, int64_t{1} << 62});
  const Tensor y = counting(ACL_FLOAT16, {1, 1});
  EXPECT_THAT(run(quantised_product(x, weight, y)), Succeeds());
  EXPECT_THAT(y, Holds({992}));
}

}  // namespace
}  // namespace openaclnn::test
