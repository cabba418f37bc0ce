#include "model/tensor.h"

#include <algorithm>
#include <utility>

namespace model {

Wide product(const Dims& dims) {
  constexpr Wide kLimit = Wide{1} << 63;
  Wide result = 1;
  for (const int64_t dim : dims) result = std::clamp(result * dim, -kLimit, kLimit);
  return result;
}

Dims without_ones(Dims shape) {
  std::erase(shape, 1);
  return shape;
}

Dims row_major(const Dims& shape) {
  Dims strides(shape.size());
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride = static_cast<int64_t>(Wide{stride} * shape[axis]);
  }
  return strides;
}

Tensor row_major_tensor(aclDataType dtype, const Dims& shape) {
  return {.dtype = dtype, .shape = shape, .strides = row_major(shape), .storage = {}};
}

Interval element_span(const Tensor& tensor) {
  Interval span = {tensor.offset, Wide{tensor.offset} + 1};
  for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    const Wide reach = Wide{tensor.shape[axis] - 1} * tensor.strides[axis];
    (reach < 0 ? span.begin : span.end) += reach;
  }
  return span;
}

Interval byte_span(const Tensor& tensor) {
  const Interval span = element_span(tensor);
  const int bits = facts(tensor.dtype).bits;
  return {tensor.data + span.begin * bits / 8, tensor.data + (span.end * bits + 7) / 8};
}

bool spans_meet(const Tensor& a, const Tensor& b) {
  return count(a) != 0 && count(b) != 0 && byte_span(a).meets(byte_span(b));
}

bool may_coincide(const Tensor& tensor) {
  std::vector<std::pair<Wide, int64_t>> axes;
  for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    const Wide stride = tensor.strides[axis];
    if (tensor.shape[axis] != 1) axes.emplace_back(std::max(stride, -stride), tensor.shape[axis]);
  }
  std::sort(axes.begin(), axes.end());
  Wide reach = 0;
  for (const auto& [stride, extent] : axes) {
    if (stride <= reach) return true;
    reach += stride * (extent - 1);
  }
  return false;
}

Tensor without_broadcast_axes(const Tensor& tensor) {
  Tensor result = tensor;
  for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    if (tensor.strides[axis] == 0) result.shape[axis] = std::min<int64_t>(tensor.shape[axis], 1);
  }
  return result;
}

Dims positions(const Tensor& tensor) {
  if (count(tensor) == 0) return {};
  Dims result = {tensor.offset};
  for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    Dims finer;
    finer.reserve(result.size() * static_cast<size_t>(tensor.shape[axis]));
    for (const int64_t start : result) {
      for (int64_t i = 0; i < tensor.shape[axis]; ++i) {
        finer.push_back(start + i * tensor.strides[axis]);
      }
    }
    result = std::move(finer);
  }
  return result;
}

}  // namespace model
