// Test data. It lives in device memory, which the host reaches only through aclrtMemcpy.
#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <vector>

#include "aclnn/acl_meta.h"
#include "support/dtypes.h"

namespace openaclnn::test {

using Dims = std::vector<int64_t>;

// An aclrtMalloc block of exactly the size of its content. Without content its address is NULL.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(const Bytes& content);
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer();

  uint8_t* data() const { return data_; }
  Bytes download() const;

 private:
  uint8_t* data_ = nullptr;
  size_t size_;
};

// The arguments of aclCreateTensor, valid or not. Copies share their buffer.
struct Tensor {
  std::shared_ptr<DeviceBuffer> buffer;  // Empty where `data` is not the tensor's to free.
  void* data = nullptr;
  aclDataType dtype = ACL_FLOAT;
  Dims shape;
  std::optional<Dims> strides;
  int64_t offset = 0;
  aclFormat format = ACL_FORMAT_ND;
  Dims storage_dims;
  bool is_null = false;  // An operator call gets NULL in place of the descriptor.

  Tensor();
  Tensor(const Tensor&);
  Tensor& operator=(const Tensor&);
  ~Tensor();

  // Each gives another view of the same buffer.
  Tensor shaped(const Dims& new_shape) const;
  Tensor view(const Dims& new_shape, const Dims& new_strides, int64_t new_offset = 0) const;
  Tensor slice(int64_t first, int64_t count) const;
  Tensor as(aclDataType new_dtype) const;
  Tensor with_format(aclFormat new_format) const;
  Tensor with_storage_dims(const Dims& dims) const;
  Tensor with_data(void* address) const;

  // The address `bytes` past `data`.
  void* at_byte(int64_t bytes) const;

  // A new descriptor, which the caller destroys.
  aclTensor* describe() const;

  // The whole buffer, whatever the view.
  Bytes bytes() const;

  // The elements of the view, in row-major order.
  Bytes elements() const;

  // What bytes() would give if the view began with `new_elements`, in row-major order.
  Bytes bytes_with(const Bytes& new_elements) const;
};

using Tensors = std::vector<Tensor>;

std::ostream& operator<<(std::ostream& stream, const Tensor& tensor);

// These make one-dimensional tensors.
Tensor tensor_of_bytes(aclDataType dtype, const Bytes& bytes);
Tensor tensor(aclDataType dtype, const std::vector<double>& values);

template <class T>
Tensor tensor(const std::vector<T>& values) {
  return tensor_of_bytes(dtype_of(T{}), bytes_of(values));
}

// Bytes that are never 0 and have no short period. Each call gives other ones.
Bytes noise(size_t size);

// A row-major tensor of noise, for any value of `dtype`.
Tensor noise(aclDataType dtype, const Dims& shape);

// A row-major tensor that holds first, first + 1, ...
Tensor counting(aclDataType dtype, const Dims& shape, double first = 0);

// A row-major view of memory that the caller owns, or of NULL.
Tensor borrowed(void* data, aclDataType dtype, const Dims& shape);

int64_t count_of(const Dims& shape);

}  // namespace openaclnn::test
