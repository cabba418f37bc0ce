#include "model/generator.h"

#include <algorithm>

#include "model/behaviour.h"

namespace model {
namespace {

// A block's size is known only once all its tensors are placed. Until then, `data` holds the
// block's number in its high bits and a byte position in the rest.
constexpr int kBlockShift = 40;
constexpr uintptr_t kPositionMask = (uintptr_t{1} << kBlockShift) - 1;

uintptr_t end_of(const Tensor& tensor) {
  return count(tensor) == 0 ? tensor.data : static_cast<uintptr_t>(byte_span(tensor).end);
}

}  // namespace

Call generate_call(const Recipe& recipe, Choices& choices, Arena& arena) {
  return Generator(recipe, choices).generate(arena);
}

Generator::Generator(const Recipe& wanted, Choices& source)
    : recipe(wanted),
      choices(source),
      random(choices.any<uint16_t>()),
      dtype(choices.among(recipe.dtypes)),
      overlaps(choices.one_in(4)),
      call{.op = recipe.op, .terse = choices.one_in(2)} {
  call.arguments.resize(recipe.op->parameters.size());
}

Call Generator::generate(Arena& arena) && {
  behaviour_of(*call.op).choose(*this);
  allocate(arena);
  if (computes) choose_numbers(arena.memory());
  if (fill) fill(arena.memory());
  return std::move(call);
}

Tensor Generator::place(Tensor tensor) {
  if (overlaps && !placed_.empty() && choices.one_in(2)) {
    const Tensor& other = choices.among(placed_);
    const uint64_t length = end_of(other) - other.data;
    tensor.data = other.data + choices.among({uint64_t{0}, length, choices.below(length + 1)});
  } else {
    tensor.data = blocks_++ << kBlockShift;
    if (choices.one_in(3)) tensor.data += choices.one_in(2) ? 16 : choices.below(64);
  }
  const auto alignment = static_cast<uintptr_t>(size_of(component(tensor.dtype)));
  tensor.data = (tensor.data + alignment - 1) / alignment * alignment;
  placed_.push_back(tensor);
  return tensor;
}

Tensor Generator::shifted(Tensor tensor) {
  tensor.data += static_cast<uintptr_t>(choices.among({0, 0, 1, 2, 19}) * size_of(tensor.dtype));
  return tensor;
}

Tensor Generator::shifted_copy_of_earlier() {
  return shifted(choices.one_in(2) ? choices.among(placed_) : placed_.back());
}

int64_t Generator::list_length() {
  return choices.one_in(8) ? choices.between(0, 40) : choices.between(1, 3);
}

std::vector<Dims> Generator::list_shapes() {
  const int64_t length = list_length();
  const bool alike = choices.one_in(4);
  std::vector<Dims> shapes;
  for (int64_t i = 0; i < length; ++i) {
    const int64_t share = std::max<int64_t>(recipe.budget / length, 1);
    shapes.push_back(alike && i > 0 ? shapes[0] : choose_shape(choices, share, 12));
  }
  return shapes;
}

Dims Generator::output_shape(Dims result) {
  if (!choices.one_in(8)) return result;
  if (choices.one_in(2)) return without_ones(result);
  result.insert(result.begin() + choices.between(0, std::ssize(result)), 1);
  return result;
}

aclDataType Generator::output_dtype(aclDataType result) {
  if (!choices.one_in(4)) return result;
  const aclDataType other = choices.among({ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE, ACL_INT8,
                                           ACL_INT16, ACL_INT32, ACL_INT64, ACL_UINT8, ACL_UINT16,
                                           ACL_UINT32, ACL_UINT64, ACL_COMPLEX64, ACL_COMPLEX128});
  return can_cast(result, other) ? other : result;
}

aclDataType Generator::scalar_dtype() {
  if (!choices.one_in(4)) return choices.among({ACL_INT64, ACL_DOUBLE, ACL_FLOAT, ACL_BOOL});
  return choices.among({ACL_FLOAT16, ACL_BF16, ACL_INT8, ACL_INT16, ACL_INT32, ACL_UINT8,
                        ACL_UINT16, ACL_UINT32, ACL_UINT64});
}

Number Generator::number(aclDataType type) {
  Number result{type};
  if (choices.one_in(3)) {
    fill_with_numbers(std::span(result.value).first(static_cast<size_t>(size_of(type))), type,
                      random);
  } else {
    const double value = choices.among({2., 1., 3., 0., .5, -1., -2., -.5, 5., 7., 127., 128.});
    result.value = facts(type).kind == Kind::real ? from_double(value, 0, type)
                                                  : from_integer(static_cast<int>(value), type);
  }
  return result;
}

void Generator::allocate(Arena& arena) {
  std::vector<size_t> sizes(blocks_, 1);
  for (const Tensor* tensor : call.operands()) {
    size_t& size = sizes[tensor->data >> kBlockShift];
    size = std::max<size_t>(size, end_of(*tensor) & kPositionMask);
  }
  // AddressSanitizer sees an overrun of an exact block; other builds need bytes to compare.
  const size_t guard = choices.one_in(2) ? 80 : 0;
  std::vector<uintptr_t> addresses;
  for (const size_t size : sizes) {
    Block& block = arena.allocate(size + guard, recipe.space);
    fill_with_noise(block.bytes, random);
    addresses.push_back(block.address);
  }
  for (Tensor* tensor : call.operands()) {
    tensor->data = addresses[tensor->data >> kBlockShift] + (tensor->data & kPositionMask);
  }
}

void Generator::choose_numbers(Memory& memory) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (!call.parameter(i).is_input()) continue;
    for (const Tensor& tensor : call.list(i)) {
      if (count(tensor) == 0) continue;
      fill_with_numbers(memory.bytes(byte_span(tensor)), tensor.dtype, random);
    }
  }
}

}  // namespace model
