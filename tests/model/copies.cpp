#include "model/copies.h"

#include "acl/acl_rt.h"
#include "model/handles.h"
#include "model/mismatch.h"

namespace model {

Tensor Copies::dense(aclDataType dtype, const Dims& shape, const std::vector<Element>& elements) {
  Tensor copy = row_major_tensor(dtype, shape);
  if (count(copy) == 0) return copy;
  copy.data = arena_.allocate(static_cast<size_t>(byte_span(copy).end)).address;
  arena_.memory().write(copy, elements);
  return copy;
}

Tensor Copies::alike(const Tensor& tensor, Memory& memory) {
  if (count(tensor) == 0) return tensor;
  const std::span<const uint8_t> bytes = memory.bytes(byte_span(tensor));
  Block& block = arena_.allocate(bytes.size());
  block.bytes.assign(bytes.begin(), bytes.end());
  Tensor copy = tensor;
  copy.offset -= static_cast<int64_t>(element_span(tensor).begin);
  copy.data = block.address;
  return copy;
}

aclnnStatus Copies::run(const Call& call) {
  arena_.upload();
  const Handles handles(call);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  aclnnStatus status = plan(call, handles.arguments(), &size, &executor);
  void* workspace = size == 0 ? nullptr : arena_.allocate(size).pointer();
  if (status == 0) status = call.op->launch(workspace, size, executor, nullptr);
  if (status == 0) status = aclrtSynchronizeStream(nullptr);
  if (status == 0) arena_.download();
  return status;
}

aclnnStatus run_on_copies(const Call& call, Memory& memory, Strides strides) {
  Copies copies;
  Call copy = call;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const bool keeps_strides = strides == Strides::matter && call.parameter(i).is_input();
    for (Tensor& tensor : copy.arguments[i].tensors) {
      tensor = keeps_strides ? copies.alike(tensor, memory)
                             : copies.dense(tensor.dtype, tensor.shape, memory.read(tensor));
    }
  }
  if (const aclnnStatus status = copies.run(copy)) return status;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (!call.parameter(i).is_output()) continue;
    for (size_t member = 0; member < call.list(i).size(); ++member) {
      memory.write_computed(call.list(i)[member], copies.read(copy.list(i)[member]));
    }
  }
  return ACLNN_SUCCESS;
}

void require_success_on_copies(aclnnStatus status) {
  if (status != 0) throw Mismatch("on copies, a valid call returned " + std::to_string(status));
}

}  // namespace model
