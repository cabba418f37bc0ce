#include "model/layouts.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace model {
namespace {

// Long enough for several 64-byte vectors and a tail, or right at a multiple of one.
int64_t choose_long_extent(Choices& choices) {
  if (!choices.one_in(3)) return choices.between(1, 200);
  const int64_t multiple = choices.among({8, 16, 32, 64, 128, 192});
  return multiple + choices.among({0, 0, 1, -1});
}

int64_t choose_channels(Choices& choices) {
  return choices.one_in(2) ? choices.between(2, 20) : choices.between(2, 4);
}

Dims choose_small_extents(Choices& choices, int64_t rank, int64_t largest) {
  Dims shape(static_cast<size_t>(rank));
  for (int64_t& extent : shape) extent = choices.between(1, largest);
  return shape;
}

Dims choose_any_shape(Choices& choices, int64_t budget, size_t max_rank) {
  switch (choices.below(8)) {
    case 0:
      return choose_small_extents(choices, choices.between(0, 4), 7);
    case 1:
      return {choices.between(1, choices.one_in(2) ? budget : 300)};
    case 2:
    case 3:
      return {choose_long_extent(choices), choose_long_extent(choices)};
    case 4:
      return {choices.between(1, 700), choose_channels(choices)};
    case 5:
      return {choose_channels(choices), choices.between(1, 700)};
    case 6:
      return {choose_channels(choices), choices.between(1, 24), choose_long_extent(choices)};
    default:
      return choose_small_extents(choices, choices.between(0, static_cast<int64_t>(max_rank)), 3);
  }
}

// The axes from the one that varies slowest in memory to the one that varies fastest.
std::vector<size_t> choose_order(Choices& choices, size_t rank) {
  std::vector<size_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  if (rank < 2) return order;
  switch (choices.below(6)) {
    case 3:
      std::swap(order[rank - 1], order[rank - 2]);
      break;
    case 4:  // Channels last.
      std::rotate(order.end() - (rank > 2 ? 3 : 2), order.end() - (rank > 2 ? 2 : 1), order.end());
      break;
    case 5:
      for (size_t i = 1; i < rank; ++i) std::swap(order[i], order[i - choices.below(i + 1)]);
      break;
    default:
      break;
  }
  return order;
}

// A permuted, padded and sliced dense array.
Dims choose_nested_strides(Choices& choices, const Tensor& tensor, Coincidence coincidence) {
  const std::vector<size_t> order = choose_order(choices, tensor.shape.size());
  const int64_t line = 512 / facts(tensor.dtype).bits;
  const bool dense = !choices.one_in(2);
  Dims strides(order.size());
  int64_t pitch = 1;
  int gaps = 0;
  for (size_t i = order.size(); i-- > 0;) {
    const int64_t extent = std::max<int64_t>(tensor.shape[order[i]], 1);
    const bool innermost = i + 1 == order.size();
    int64_t step = 1;
    // Gaps multiply, so a few are enough.
    if (!dense && gaps < 2) {
      const int64_t before = pitch;
      if (choices.one_in(innermost ? 2 : 4)) step = choices.among({2, -1, 3, 4, 0, 2, -1, -2, 7});
      if (step == 0 && coincidence == Coincidence::forbidden) step = 2;
      if (!innermost && choices.one_in(2)) {
        pitch =
            choices.one_in(2) ? (pitch + line - 1) / line * line : pitch + choices.between(1, 9);
      }
      gaps += pitch != before || std::abs(step) > 1;
    }
    strides[order[i]] = pitch * step;
    if (step != 0) pitch *= extent * std::abs(step);
  }
  return strides;
}

Dims choose_strides(Choices& choices, const Tensor& tensor, Coincidence coincidence) {
  if (choices.below(4) == 0) return row_major(tensor.shape);
  Dims strides(tensor.shape.size());
  if (coincidence == Coincidence::allowed && choices.one_in(12)) {  // Sliding windows.
    for (int64_t& stride : strides) stride = choices.between(-3, 9);
  } else {
    strides = choose_nested_strides(choices, tensor, coincidence);
  }
  if (choices.one_in(8)) {  // Frameworks leave anything in the stride of an extent of 1.
    for (size_t axis = 0; axis < strides.size(); ++axis) {
      if (tensor.shape[axis] == 1) strides[axis] = choices.between(0, 255);
    }
  }
  return strides;
}

}  // namespace

Dims choose_shape(Choices& choices, int64_t budget, size_t max_rank) {
  Dims shape = choose_any_shape(choices, budget, max_rank);
  if (shape.size() < max_rank && choices.one_in(4)) {
    shape.insert(shape.begin(), choices.between(1, 3));
  }
  while (product(shape) > budget) {
    int64_t& largest = *std::max_element(shape.begin(), shape.end());
    largest = largest * 2 / 3;
  }
  if (!shape.empty() && choices.one_in(32)) choices.among(shape) = 0;
  return shape;
}

Dims choose_reshape(Choices& choices, const Dims& shape) {
  auto rest = static_cast<int64_t>(product(shape));
  if (choices.one_in(3)) return {shape.rbegin(), shape.rend()};
  Dims result;
  for (int64_t axes = choices.between(0, 3); axes > 0; --axes) {
    // Anything divides 0, but an empty shape may yet be grown into a vast one.
    result.push_back(std::gcd(rest == 0 ? 6 : rest, choices.between(1, 240)));
    rest /= result.back();
  }
  result.push_back(rest);
  return result;
}

Tensor choose_layout(Choices& choices, const Dims& shape, aclDataType dtype,
                     Coincidence coincidence) {
  Tensor tensor;
  tensor.dtype = dtype;
  tensor.shape = shape;
  tensor.strides = choose_strides(choices, tensor, coincidence);
  if (choices.one_in(8)) {
    tensor.format = choices.among({ACL_FORMAT_NC, ACL_FORMAT_NCL, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC,
                                   ACL_FORMAT_HWCN, ACL_FORMAT_NCDHW, ACL_FORMAT_NDHWC});
  }
  if (count(tensor) == 0) return tensor;
  tensor.offset = static_cast<int64_t>(-element_span(tensor).begin);
  if (choices.one_in(4)) tensor.offset += choices.between(1, 17);
  const auto end = static_cast<int64_t>(element_span(tensor).end);
  tensor.storage = end == count(tensor) && !choices.one_in(2) ? shape : Dims{end};
  if (choices.one_in(8)) tensor.storage.clear();
  return tensor;
}

}  // namespace model
