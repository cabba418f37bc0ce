#include "kernel.h"

#include <algorithm>
#include <cstring>

#include "device.h"
#include "ledger.h"

namespace standin {
namespace {

constexpr uint64_t kWorkspaceHeader = 64;

[[noreturn]] void fault(const char* cause) {
  throw Fault{ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, cause};
}

std::byte* element_bytes(const aclTensor& tensor, int64_t position) {
  const size_t size = bytes_of(tensor.dtype);
  const int64_t index = storage_index(tensor, position);
  return device_bytes(tensor.data, index * static_cast<int64_t>(size), size);
}

bool meet(const aclTensor& a, const aclTensor& b) {
  if (count_of(a) == 0 || count_of(b) == 0) return false;
  const auto starts_before_end_of = [](const aclTensor& first, const aclTensor& second) {
    const auto address = [](const aclTensor& tensor, int64_t index) {
      return reinterpret_cast<uintptr_t>(tensor.data) + index * bytes_of(tensor.dtype);
    };
    return address(first, first.offset) <
           address(second, storage_index(second, count_of(second) - 1) + 1);
  };
  return starts_before_end_of(a, b) && starts_before_end_of(b, a);
}

bool same_elements(const aclTensor& a, const aclTensor& b) {
  if (count_of(a) != count_of(b)) return false;
  for (int64_t position = 0; position < count_of(a); ++position) {
    if (element_bytes(a, position) != element_bytes(b, position)) return false;
  }
  return true;
}

}  // namespace

int64_t count_of(const aclTensor& tensor) {
  uint64_t count = 1;
  for (const int64_t extent : tensor.dims) count *= extent;
  return static_cast<int64_t>(count);
}

bool is_contiguous(const aclTensor& tensor) {
  if (count_of(tensor) == 0) return true;
  int64_t expected = 1;
  for (size_t axis = tensor.dims.size(); axis-- > 0; expected *= tensor.dims[axis]) {
    if (tensor.dims[axis] != 1 && tensor.strides[axis] != expected) return false;
  }
  return true;
}

int64_t storage_index(const aclTensor& tensor, int64_t position) {
  int64_t index = tensor.offset;
  for (size_t axis = tensor.dims.size(); axis-- > 0; position /= tensor.dims[axis]) {
    if (tensor.strides[axis] < 0) fault("a stride is negative");
    index += position % tensor.dims[axis] * tensor.strides[axis];
  }
  return index;
}

std::byte* device_bytes(const void* base, int64_t offset, size_t size) {
  const auto* address = reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(base) + offset);
  std::byte* bytes = memory_at(address) == Memory::device ? backing(address, size) : nullptr;
  if (bytes == nullptr) fault("an access is outside device memory");
  return bytes;
}

Element load(const aclTensor& tensor, int64_t position) {
  Element value{};
  std::memcpy(value.data(), element_bytes(tensor, position), bytes_of(tensor.dtype));
  return value;
}

void store(const aclTensor& tensor, int64_t position, const Element& value) {
  std::memcpy(element_bytes(tensor, position), value.data(), bytes_of(tensor.dtype));
}

void require_apart(std::span<const aclTensor> inputs, std::span<const aclTensor> outputs,
                   bool pairwise) {
  for (size_t out = 0; out < outputs.size(); ++out) {
    for (size_t in = 0; in < inputs.size(); ++in) {
      if (pairwise && in == out && same_elements(inputs[in], outputs[out])) continue;
      if (meet(inputs[in], outputs[out])) fault("an output overlaps an input");
    }
    for (size_t other = 0; other < out; ++other) {
      if (meet(outputs[other], outputs[out])) fault("two outputs overlap");
    }
  }
}

uint64_t Workspace::size_for(std::span<const aclTensor> inputs) {
  uint64_t size = kWorkspaceHeader + workspace_padding();
  for (const aclTensor& input : inputs) size += count_of(input) * bytes_of(input.dtype);
  return size;
}

Workspace::Workspace(void* base, uint64_t size) : base_(base), used_(kWorkspaceHeader) {
  std::memset(device_bytes(base, 0, size), 0xC3, size);
}

aclTensor Workspace::stage(const aclTensor& input) {
  const int64_t count = count_of(input);
  aclTensor copy{
      {count}, {1}, {count}, 0, input.dtype, ACL_FORMAT_ND, static_cast<std::byte*>(base_) + used_};
  for (int64_t position = 0; position < count; ++position) {
    store(copy, position, load(input, position));
  }
  used_ += count * bytes_of(input.dtype);
  return copy;
}

}  // namespace standin
