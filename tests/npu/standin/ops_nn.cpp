// libopapi_nn.so.
#include <aclnn/weight_size.h>
#include <aclnnop/aclnn_ops_nn.h>

#include <algorithm>
#include <bit>

#include "executor.h"
#include "ledger.h"

using namespace standin;

namespace {

constexpr size_t kLongestList = 256;

void copy(Tensors x, Tensors out, Workspace& workspace) {
  require_apart(x, out, true);
  // The quirk: the rest of a long list is skipped.
  for (size_t pair = 0; pair < std::min(x.size(), kLongestList); ++pair) {
    const aclTensor from = workspace.stage(x[pair]);
    for (int64_t i = 0; i < count_of(from); ++i) store(out[pair], i, load(from, i));
  }
}

void subtract(Tensors inputs, Tensors out, Workspace& workspace) {
  require_apart(inputs, out, true);
  const aclDataType dtype = inputs.back().dtype;
  const Element addend = negate(load(workspace.stage(inputs.back()), 0), dtype);
  for (size_t pair = 0; pair < out.size(); ++pair) {
    const aclTensor from = workspace.stage(inputs[pair]);
    // The quirk: the strides of `out` are ignored.
    aclTensor to = out[pair];
    to.dims = {count_of(to)};
    to.strides = {1};
    for (int64_t i = 0; i < count_of(from); ++i) {
      const Element difference = add(cast(load(from, i), from.dtype, dtype), addend, dtype);
      store(to, i, cast(difference, dtype, to.dtype));
    }
  }
}

void put(bool accumulate, Tensors inputs, const aclTensor& self, Workspace& workspace) {
  const aclTensor index = workspace.stage(inputs[0]);
  const aclTensor source = workspace.stage(inputs[1]);
  for (int64_t i = 0; i < count_of(index); ++i) {
    const Element wide = cast(load(index, i), index.dtype, ACL_INT64);
    const int64_t position = std::bit_cast<std::array<int64_t, 2>>(wide)[0];
    // The quirk: a bad index is skipped in silence.
    if (position < 0 || position >= count_of(self)) continue;
    const Element value = load(source, i);
    store(self, position, accumulate ? add(load(self, position), value, self.dtype) : value);
  }
}

}  // namespace

aclnnStatus aclnnForeachCopyGetWorkspaceSize(const aclTensorList* x, const aclTensorList* out,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  STANDIN_ENTER(x && out, ACLNN_ERR_PARAM_NULLPTR);
  return plan({"aclnnForeachCopy", live(x).members, live(out).members, copy}, workspaceSize,
              executor);
}

aclnnStatus aclnnForeachSubScalarGetWorkspaceSize(const aclTensorList* x, const aclTensor* scalar,
                                                  const aclTensorList* out, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) {
  STANDIN_ENTER(x && out, ACLNN_ERR_PARAM_NULLPTR);
  Handles inputs = live(x).members;
  if (inputs.size() > kLongestList) return refuse(ACLNN_ERR_INNER_TILING_ERROR, "x is too long");
  inputs.push_back(scalar);
  return plan({"aclnnForeachSubScalar", inputs, live(out).members, subtract}, workspaceSize,
              executor);
}

aclnnStatus aclnnInplacePutGetWorkspaceSize(aclTensor* selfRef, const aclTensor* index,
                                            const aclTensor* source, bool accumulate,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  STANDIN_ENTER(selfRef, ACLNN_ERR_PARAM_NULLPTR);
  if (accumulate && live(selfRef).dtype == ACL_BF16) {
    return refuse(ACLNN_ERR_PARAM_INVALID, "BF16 cannot be accumulated");
  }
  const auto kernel = [accumulate](Tensors inputs, Tensors outputs, Workspace& workspace) {
    require_apart(inputs, outputs);
    put(accumulate, inputs, outputs[0], workspace);
  };
  return plan({"aclnnInplacePut", {index, source}, {selfRef}, kernel}, workspaceSize, executor);
}

STANDIN_PHASE_TWO(aclnnForeachCopy)
STANDIN_PHASE_TWO(aclnnForeachSubScalar)
STANDIN_PHASE_TWO(aclnnInplacePut)

aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* tensorShape, aclDataType dataType,
                                             uint64_t* weightTensorSize) {
  accepts_unknown_call(words(tensorShape, dataType, weightTensorSize));
  return ACLNN_SUCCESS;
}
