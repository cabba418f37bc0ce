#include "support/tensor.h"

#include <atomic>
#include <cstring>
#include <numeric>
#include <ostream>
#include <stdexcept>

#include "acl/acl.h"
#include "support/outcome.h"

namespace openaclnn::test {
namespace {

// Where each element of a view starts in its buffer, in row-major order.
Dims byte_positions(const Tensor& tensor) {
  Dims positions(static_cast<size_t>(count_of(tensor.shape)));
  const int64_t element_size = size_of(tensor.dtype);
  const Dims shape = tensor.strides ? tensor.shape : Dims{count_of(tensor.shape)};
  const Dims strides = tensor.strides.value_or(Dims{1});
  int64_t flat = 0;
  for (int64_t& position : positions) {
    int64_t rest = flat++;
    position = tensor.offset;
    for (size_t axis = shape.size(); axis-- > 0;) {
      position += rest % shape[axis] * strides[axis];
      rest /= shape[axis];
    }
    position *= element_size;
  }
  return positions;
}

}  // namespace

DeviceBuffer::DeviceBuffer(const Bytes& content) : size_(content.size()) {
  if (size_ == 0) return;
  void* block = nullptr;
  require(aclrtMalloc(&block, size_, ACL_MEM_MALLOC_HUGE_FIRST));
  data_ = static_cast<uint8_t*>(block);
  require(aclrtMemcpy(data_, size_, content.data(), size_, ACL_MEMCPY_HOST_TO_DEVICE));
}

DeviceBuffer::~DeviceBuffer() {
  if (data_ != nullptr) expect_success(aclrtFree(data_));
}

Bytes DeviceBuffer::download() const {
  Bytes content(size_);
  require(aclrtMemcpy(content.data(), size_, data_, size_, ACL_MEMCPY_DEVICE_TO_HOST));
  return content;
}

// Out of line, so that no test file compiles them again.
Tensor::Tensor() = default;
Tensor::Tensor(const Tensor&) = default;
Tensor& Tensor::operator=(const Tensor&) = default;
Tensor::~Tensor() = default;

Tensor Tensor::shaped(const Dims& new_shape) const {
  Tensor result = *this;
  result.shape = new_shape;
  result.strides.reset();
  return result;
}

Tensor Tensor::view(const Dims& new_shape, const Dims& new_strides, int64_t new_offset) const {
  Tensor result = shaped(new_shape);
  result.strides = new_strides;
  result.offset = new_offset;
  return result;
}

Tensor Tensor::slice(int64_t first, int64_t count) const { return view({count}, {1}, first); }

Tensor Tensor::as(aclDataType new_dtype) const {
  const Dims flat = {count_of(storage_dims) * bits_of(dtype) / bits_of(new_dtype)};
  Tensor result = shaped(flat).with_storage_dims(flat);
  result.dtype = new_dtype;
  return result;
}

Tensor Tensor::with_format(aclFormat new_format) const {
  Tensor result = *this;
  result.format = new_format;
  return result;
}

Tensor Tensor::with_storage_dims(const Dims& dims) const {
  Tensor result = *this;
  result.storage_dims = dims;
  return result;
}

Tensor Tensor::with_data(void* address) const {
  Tensor result = *this;
  result.data = address;
  return result;
}

void* Tensor::at_byte(int64_t bytes) const { return static_cast<uint8_t*>(data) + bytes; }

aclTensor* Tensor::describe() const {
  aclTensor* descriptor =
      aclCreateTensor(shape.data(), shape.size(), dtype, strides ? strides->data() : nullptr,
                      offset, format, storage_dims.data(), storage_dims.size(), data);
  if (descriptor == nullptr) throw std::runtime_error(take_messages());
  return descriptor;
}

Bytes Tensor::bytes() const { return buffer ? buffer->download() : Bytes{}; }

Bytes Tensor::elements() const {
  const Bytes storage = bytes();
  const auto size = static_cast<size_t>(size_of(dtype));
  const Dims positions = byte_positions(*this);
  Bytes result(positions.size() * size);
  for (size_t i = 0; i < positions.size(); ++i) {
    std::memcpy(&result[i * size], storage.data() + positions[i], size);
  }
  return result;
}

Bytes Tensor::bytes_with(const Bytes& new_elements) const {
  Bytes storage = bytes();
  const auto size = static_cast<size_t>(size_of(dtype));
  const Dims positions = byte_positions(*this);
  for (size_t i = 0; i < new_elements.size() / size; ++i) {
    std::memcpy(storage.data() + positions.at(i), &new_elements[i * size], size);
  }
  return storage;
}

std::ostream& operator<<(std::ostream& stream, const Tensor& tensor) {
  stream << name_of(tensor.dtype) << " [";
  for (const int64_t extent : tensor.shape) stream << ' ' << extent;
  return stream << " ]";
}

Tensor tensor_of_bytes(aclDataType dtype, const Bytes& bytes) {
  auto buffer = std::make_shared<DeviceBuffer>(bytes);
  Tensor result =
      borrowed(buffer->data(), dtype, {static_cast<int64_t>(bytes.size()) * 8 / bits_of(dtype)});
  result.buffer = buffer;
  return result;
}

Tensor tensor(aclDataType dtype, const std::vector<double>& values) {
  return tensor_of_bytes(dtype, encode(dtype, values));
}

Bytes noise(size_t size) {
  static std::atomic<uint64_t> calls;
  uint64_t state = ++calls * 0x9e3779b97f4a7c15;
  Bytes bytes(size);
  uint8_t* const first = bytes.data();
  for (size_t i = 0; i < size; ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    first[i] = static_cast<uint8_t>(1 + (state >> 33) % 255);
  }
  return bytes;
}

Tensor noise(aclDataType dtype, const Dims& shape) {
  const auto size = static_cast<size_t>(count_of(shape) * bits_of(dtype) + 7) / 8;
  return tensor_of_bytes(dtype, noise(size)).shaped(shape);
}

Tensor counting(aclDataType dtype, const Dims& shape, double first) {
  std::vector<double> values(static_cast<size_t>(count_of(shape)));
  std::iota(values.begin(), values.end(), first);
  return tensor(dtype, values).shaped(shape);
}

Tensor borrowed(void* data, aclDataType dtype, const Dims& shape) {
  Tensor result;
  result.data = data;
  result.dtype = dtype;
  result.shape = shape;
  result.storage_dims = shape;
  return result;
}

int64_t count_of(const Dims& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
}

}  // namespace openaclnn::test
