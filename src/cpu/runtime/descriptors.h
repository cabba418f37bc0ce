// The objects behind tensor and list handles.
#pragma once

#include "core/allocation.h"
#include "core/descriptor.h"
#include "core/handles.h"

namespace openaclnn::cpu {

using Tensor = Descriptor;

struct List {
  static constexpr HandleKind kKind = HandleKind::list;

  explicit List(uint64_t size) : members(size) {}
  InlineArray<const aclTensor*, 4> members;
};

inline Status dead_descriptor(Label label, const char* kind) {
  return invalid("{} is not a live {}: {}", label, kind, kDeadHandle);
}

inline Status find_list(const aclTensorList* handle, Label label, List*& list) {
  list = find_handle<List>(handle);
  return list != nullptr ? kOk : dead_descriptor(label, "tensor list");
}

}  // namespace openaclnn::cpu
