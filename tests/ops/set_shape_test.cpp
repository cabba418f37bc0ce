// Operators whose launch sets the shape of their output.
#include <cstring>

#include "support/support.h"

namespace openaclnn::test {
namespace {

using PhaseOne = aclnnStatus (*)(const aclTensor*, aclTensor*, uint64_t*, aclOpExecutor**);

Call nonzero_call(PhaseOne phase_one, Call::PhaseTwo phase_two, const Tensor& out) {
  const Tensor self = tensor<float>({0, 5, 0, 6, 0, 7}).shaped({2, 3});
  return {"aclnnNonzero",
          {{"self", {self}}, {"out", {out}, false, true}},
          [phase_one](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return phase_one(static_cast<aclTensor*>(handles[0]),
                             static_cast<aclTensor*>(handles[1]), size, executor);
          },
          phase_two};
}

Call masked_select_call(const Tensor& mask, const Tensor& out) {
  return {"aclnnMaskedSelect",
          {{"self", {tensor<float>({1, 2, 3})}}, {"mask", {mask}}, {"out", {out}, false, true}},
          [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return aclnnMaskedSelectGetWorkspaceSize(
                static_cast<aclTensor*>(handles[0]), static_cast<aclTensor*>(handles[1]),
                static_cast<aclTensor*>(handles[2]), size, executor);
          },
          aclnnMaskedSelect};
}

Call unique_call(const Tensor& values, const Tensor& counts) {
  return {"aclnnUnique2",
          {{"self", {tensor<float>({1, 2, 1})}},
           {"valueOut", {values}, false, true},
           {"inverseOut", {counting(ACL_INT64, {3})}, false, true},
           {"countsOut", {counts}, false, true}},
          [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            const auto at = [&](size_t i) { return static_cast<aclTensor*>(handles[i]); };
            return aclnnUnique2GetWorkspaceSize(at(0), true, true, true, at(1), at(2), at(3), size,
                                                executor);
          },
          aclnnUnique2};
}

Dims shape_in(const aclTensor* descriptor) {
  int64_t* extents = nullptr;
  uint64_t rank = 0;
  require(aclGetViewShape(descriptor, &extents, &rank));
  Dims shape(extents, extents + rank);
  delete[] extents;
  return shape;
}

// With no wait in between.
Dims shape_after_launch(const Call& call) {
  Invocation invocation(call);
  require(invocation.plan());
  require(invocation.launch());
  return shape_in(invocation.descriptor(call.arguments.size() - 1));
}

TEST(SetShape, MaskedSelectPacksWhatItFinds) {
  const Tensor out = tensor<float>({9, 9, 9});
  EXPECT_EQ(shape_after_launch(masked_select_call(tensor(ACL_BOOL, {1, 0, 1}), out)), Dims{2});
  EXPECT_THAT(out, Holds({1, 3, 9}));
}

TEST(SetShape, NothingFoundGivesAnEmptyShape) {
  const Tensor out = tensor<float>({9, 9, 9});
  EXPECT_EQ(shape_after_launch(masked_select_call(tensor(ACL_BOOL, {0, 0, 0}), out)), Dims{0});
  EXPECT_THAT(out, Holds({9, 9, 9}));
}

TEST(SetShape, NonzeroHasARowForEachElement) {
  const Tensor out = counting(ACL_INT64, {6, 2});
  EXPECT_EQ(shape_after_launch(nonzero_call(aclnnNonzeroGetWorkspaceSize, aclnnNonzero, out)),
            (Dims{3, 2}));
  EXPECT_THAT(out, Holds({0, 1, 1, 0, 1, 2, 6, 7, 8, 9, 10, 11}));
}

TEST(SetShape, NonzeroV2HasARowForEachAxis) {
  const Tensor out = counting(ACL_INT64, {2, 6});
  EXPECT_EQ(shape_after_launch(nonzero_call(aclnnNonzeroV2GetWorkspaceSize, aclnnNonzeroV2, out)),
            (Dims{2, 3}));
  EXPECT_THAT(out, Holds({0, 1, 1, 1, 0, 2, 6, 7, 8, 9, 10, 11}));
}

TEST(SetShape, ADestroyedDescriptorIsRefused) {
  if (std::strcmp(openaclnnGetBackend(), "cpu") != 0)
    GTEST_SKIP() << "The vendor's descriptors cannot be told to be dead";
  const Tensor out = tensor<float>({9, 9, 9});
  Invocation invocation(masked_select_call(tensor(ACL_BOOL, {1, 0, 1}), out));
  aclTensor* const short_lived = out.describe();
  invocation.handles.back() = short_lived;
  require(invocation.plan());
  require(aclDestroyTensor(short_lived));
  EXPECT_THAT(invocation.launch(), FailsWith(kInvalid, "descriptor of out", "destroyed"));
  EXPECT_THAT(out, Holds({9, 9, 9}));
}

TEST(SetShape, ADestroyedDescriptorLeavesTheOtherShapesAlone) {
  if (std::strcmp(openaclnnGetBackend(), "cpu") != 0)
    GTEST_SKIP() << "The vendor's descriptors cannot be told to be dead";
  const Tensor counts = counting(ACL_INT64, {3});
  Invocation invocation(unique_call(tensor<float>({9, 9, 9}), counts));
  aclTensor* const short_lived = counts.describe();
  invocation.handles.back() = short_lived;
  require(invocation.plan());
  require(aclDestroyTensor(short_lived));
  EXPECT_THAT(invocation.launch(), FailsWith(kInvalid, "descriptor of countsOut", "destroyed"));
  EXPECT_EQ(shape_in(invocation.descriptor(1)), Dims{3});
}

}  // namespace
}  // namespace openaclnn::test
