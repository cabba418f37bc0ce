// libopapi_math.so.
#include <aclnnop/aclnn_ops_math.h>

#include "executor.h"
#include "ledger.h"
#include "vendor_only.h"

using namespace standin;

namespace {

void stack(int64_t dim, Tensors inputs, const aclTensor& out, Workspace& workspace) {
  aclDataType common = inputs[0].dtype;
  for (const aclTensor& input : inputs) common = promote(common, input.dtype);
  aclTensor slice = out;
  if (dim < 0) dim += std::ssize(out.dims);
  slice.dims[dim] = 1;
  for (const aclTensor& input : inputs) {
    const aclTensor staged = workspace.stage(input);
    for (int64_t i = 0; i < count_of(staged); ++i) {
      store(slice, i, cast(cast(load(staged, i), input.dtype, common), common, out.dtype));
    }
    slice.offset += count_of(staged) > 0 ? out.strides[dim] : 0;
  }
}

void zero(Tensors /*inputs*/, Tensors outputs, Workspace& /*workspace*/) {
  const aclTensor& self = outputs[0];
  for (int64_t i = 0; i < count_of(self); ++i) {
    if (is_4_bit(self.dtype)) {
      // The quirk: whole bytes are cleared, neighbouring nibbles and all.
      *device_bytes(self.data, storage_index(self, i) / 2, 1) = {};
    } else {
      store(self, i, {});
    }
  }
}

void vendor_only(Tensors inputs, Tensors outputs, Workspace& workspace) {
  const aclTensor self = workspace.stage(inputs[0]);
  for (int64_t i = 0; i < count_of(self); ++i) {
    store(outputs[0], i, negate(load(self, i), self.dtype));
  }
}

}  // namespace

aclnnStatus aclnnStackGetWorkspaceSize(const aclTensorList* tensors, int64_t dim, aclTensor* out,
                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  STANDIN_ENTER(tensors && out, ACLNN_ERR_INNER_NULLPTR);
  const auto kernel = [dim](Tensors inputs, Tensors outputs, Workspace& workspace) {
    require_apart(inputs, outputs);
    stack(dim, inputs, outputs[0], workspace);
  };
  return plan({"aclnnStack", live(tensors).members, {out}, kernel}, workspaceSize, executor);
}

aclnnStatus aclnnInplaceZeroGetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  STANDIN_MAY_FAIL();
  return plan({"aclnnInplaceZero", {}, {selfRef}, zero}, workspaceSize, executor);
}

aclnnStatus aclnnVendorOnlyGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  STANDIN_MAY_FAIL();
  return plan({"aclnnVendorOnly", {self}, {out}, vendor_only}, workspaceSize, executor);
}

STANDIN_PHASE_TWO(aclnnStack)
STANDIN_PHASE_TWO(aclnnInplaceZero)
STANDIN_PHASE_TWO(aclnnVendorOnly)
