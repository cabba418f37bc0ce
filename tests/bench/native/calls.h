// Whole operator calls, as the benchmarks make them.
#pragma once

#include <acl/acl.h>
#include <aclnnop/aclnn_ops_math.h>
#include <aclnnop/aclnn_ops_nn.h>

#include <cstdint>

namespace bench {

// Both phases. The CPU back end asks for no workspace; a launch that needed one would be refused.
template <auto plan, auto launch, class... Arguments>
aclnnStatus run(Arguments... arguments) {
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = plan(arguments..., &workspace_size, &executor);
  return status != ACLNN_SUCCESS ? status : launch(nullptr, 0, executor, nullptr);
}

inline aclnnStatus copy(const aclTensorList* x, const aclTensorList* out) {
  return run<aclnnForeachCopyGetWorkspaceSize, aclnnForeachCopy>(x, out);
}

inline aclnnStatus sub(const aclTensorList* x, const aclTensor* scalar, const aclTensorList* out) {
  return run<aclnnForeachSubScalarGetWorkspaceSize, aclnnForeachSubScalar>(x, scalar, out);
}

inline aclnnStatus put(aclTensor* self, const aclTensor* index, const aclTensor* source,
                       bool accumulate) {
  return run<aclnnInplacePutGetWorkspaceSize, aclnnInplacePut>(self, index, source, accumulate);
}

inline aclnnStatus stack(const aclTensorList* tensors, int64_t dim, aclTensor* out) {
  return run<aclnnStackGetWorkspaceSize, aclnnStack>(tensors, dim, out);
}

inline aclnnStatus zero(aclTensor* self) {
  return run<aclnnInplaceZeroGetWorkspaceSize, aclnnInplaceZero>(self);
}

inline aclTensor* vector_of(void* data, int64_t count, aclDataType type = ACL_FLOAT) {
  const int64_t stride = 1;
  return aclCreateTensor(&count, 1, type, &stride, 0, ACL_FORMAT_ND, &count, 1, data);
}

// Creates two descriptors and two lists, plans, launches and destroys, to copy 16 floats.
inline aclnnStatus whole_tiny_call() {
  alignas(64) static float data[2][16];
  const aclTensor* const from = vector_of(data[0], 16);
  const aclTensor* const to = vector_of(data[1], 16);
  const aclTensorList* const x = aclCreateTensorList(&from, 1);
  const aclTensorList* const out = aclCreateTensorList(&to, 1);
  const aclnnStatus status = copy(x, out);
  aclDestroyTensorList(x);
  aclDestroyTensorList(out);
  return status;
}

}  // namespace bench
