// What a kernel can do on the device. Whatever a real one leaves unspecified is a fault here.
#pragma once

#include <span>

#include "descriptors.h"
#include "elements.h"

namespace standin {

int64_t count_of(const aclTensor& tensor);
bool is_contiguous(const aclTensor& tensor);
// The storage element at a row-major position of the view.
int64_t storage_index(const aclTensor& tensor, int64_t position);

// The device's bytes. Faults unless they lie within one device block.
std::byte* device_bytes(const void* base, int64_t offset, size_t size);

Element load(const aclTensor& tensor, int64_t position);
void store(const aclTensor& tensor, int64_t position, const Element& value);

// Faults if an output's bytes meet those of another operand. With `pairwise`, outputs[i] may be the
// very view that inputs[i] is.
void require_apart(std::span<const aclTensor> inputs, std::span<const aclTensor> outputs,
                   bool pairwise = false);

// Kernels read every input by way of a contiguous copy here.
class Workspace {
 public:
  static uint64_t size_for(std::span<const aclTensor> inputs);

  Workspace(void* base, uint64_t size);
  aclTensor stage(const aclTensor& input);

 private:
  void* base_;
  uint64_t used_;
};

}  // namespace standin
