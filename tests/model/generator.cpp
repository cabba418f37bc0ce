#include "model/generator.h"

#include <algorithm>

#include "model/layouts.h"
#include "model/values.h"

namespace model {
namespace {

// A block's size is known only once all its tensors are placed. Until then, `data` holds the
// block's number in its high bits and a byte position in the rest.
constexpr int kBlockShift = 40;
constexpr uintptr_t kPositionMask = (uintptr_t{1} << kBlockShift) - 1;

class Generator {
 public:
  Generator(const Recipe& recipe, Choices& choices)
      : recipe_(recipe),
        choices_(choices),
        random_(choices.any<uint16_t>()),
        dtype_(choices.among(recipe.dtypes)),
        overlaps_(choices.one_in(4)) {
    call_.op = recipe.op;
    call_.terse = choices.one_in(2);
    call_.arguments.resize(signature(recipe.op).parameters.size());
  }

  Call generate(Arena& arena) && {
    switch (call_.op) {
      case Operator::foreach_copy:
      case Operator::foreach_sub_scalar:
        choose_foreach();
        break;
      case Operator::put:
        choose_put();
        break;
      case Operator::stack:
        choose_stack();
        break;
      case Operator::zero:
        choose_zero();
        break;
    }
    allocate(arena);
    if (call_.op == Operator::put) choose_indices(arena.memory());
    return std::move(call_);
  }

 private:
  void choose_foreach() {
    const int64_t pairs = choices_.one_in(8) ? choices_.between(0, 40) : choices_.between(1, 3);
    const bool in_place = choices_.one_in(8);
    const size_t out = call_.arguments.size() - 1;
    for (int64_t pair = 0; pair < pairs; ++pair) {
      const int64_t share = std::max<int64_t>(recipe_.budget / pairs, 1);
      const Dims shape = choose_shape(choices_, share, 8);
      Tensor x = place(layout(shape, dtype_, in_place ? kDistinct : kAny));
      if (overlaps_ && !in_place && choices_.one_in(4)) {
        // Outputs may be larger than their inputs, so an unchecked chain would grow exponentially.
        if (Tensor earlier = shifted_copy_of_earlier(); count(earlier) <= share) x = earlier;
      }
      add(0, x);
      add(out, in_place ? x : choose_partner(x));
    }
    if (call_.op == Operator::foreach_sub_scalar) {
      const Dims ones(choices_.one_in(4) ? choices_.below(9) : 0, 1);
      add(1, place(layout(ones, dtype_ == ACL_BF16 ? ACL_FLOAT : dtype_, kAny)));
    }
  }

  Tensor choose_partner(const Tensor& x) {
    if (overlaps_ && choices_.one_in(3)) {
      Tensor out = shifted_copy_of_earlier();
      if (count(out) >= count(x) && (count(out) == 0 || !may_coincide(out))) return out;
    }
    Dims shape = choices_.one_in(5) ? choose_reshape(choices_, x.shape) : x.shape;
    if (!shape.empty() && choices_.one_in(8)) {
      const int64_t growth = choices_.between(1, 3);
      choices_.among(shape) += growth;
    }
    return place(layout(shape, dtype_, kDistinct));
  }

  void choose_put() {
    call_.accumulate = choices_.one_in(2);
    const Dims target = choose_shape(choices_, choices_.one_in(3) ? 24 : recipe_.budget, 8);
    Dims updates = choose_shape(choices_, choices_.one_in(3) ? 24 : recipe_.budget, 8);
    if (product(target) == 0) updates = {0};
    add(0, place(layout(target, dtype_, kDistinct)));
    add(1, place(layout(updates, choices_.among({ACL_INT64, ACL_INT32}), kAny)));
    if (choices_.one_in(4)) updates = choose_reshape(choices_, updates);
    add(2, place(layout(updates, dtype_, kAny)));
  }

  void choose_indices(Memory& memory) {
    const Tensor& index = call_.tensor(1);
    if (count(index) == 0) return;
    const auto limit = static_cast<uint64_t>(count(call_.tensor(0)));
    // A narrow window makes duplicates, and slides to the last element.
    const uint64_t window = choices_.one_in(4) ? std::min(limit, 1 + choices_.below(8)) : limit;
    const bool ascending = choices_.one_in(8);
    std::vector<Element> indices(static_cast<size_t>(count(index)));
    for (size_t i = 0; i < indices.size(); ++i) {
      const uint64_t step = ascending ? i % window : random_.below(window);
      indices[i] = from_integer(limit - window + step, index.dtype);
    }
    if (choices_.one_in(10)) {
      const Wide sign_bit = Wide{1} << (facts(index.dtype).bits - 1);
      // 2^32 is index 0 to code that looks at the low half alone.
      const auto bad = choices_.among<Wide>({limit, -1, sign_bit, sign_bit - 1, Wide{1} << 32});
      (choices_.one_in(2) ? indices.back() : choices_.among(indices)) =
          from_integer(bad, index.dtype);
    }
    memory.write(index, indices);
  }

  void choose_stack() {
    const int64_t most = choices_.among({4, 4, 20, 70});
    const int64_t inputs = choices_.between(1, most);
    Dims shape = choose_shape(choices_, std::max<int64_t>(recipe_.budget / inputs, 1), 7);
    const auto rank = static_cast<int64_t>(shape.size());
    const int64_t axis = choices_.one_in(3) ? rank : choices_.between(0, rank);
    call_.dim = choices_.one_in(2) ? axis - rank - 1 : axis;

    const bool mixed_dtypes = choices_.one_in(3);
    const bool mixed_layouts = choices_.one_in(3);
    const Tensor first = layout(shape, dtype_, kAny);
    aclDataType common = dtype_;
    for (int64_t i = 0; i < inputs; ++i) {
      Tensor input = mixed_layouts && i > 0 ? layout(shape, dtype_, kAny) : first;
      if (mixed_dtypes && i > 0) {
        const aclDataType other = choices_.among(recipe_.dtypes);
        if (const auto promoted = promote(common, other)) {
          input.dtype = other;
          common = *promoted;
        }
      }
      add(0, place(input));
    }

    aclDataType out = choices_.one_in(3) ? choices_.among(recipe_.dtypes) : common;
    if (facts(out).kind < facts(common).kind) out = common;
    shape.insert(shape.begin() + axis, inputs);
    add(1, place(layout(shape, out, kDistinct)));
  }

  void choose_zero() {
    if (choices_.one_in(8)) dtype_ = recipe_.dtypes.back();  // More of the 4-bit type.
    add(0, place(layout(choose_shape(choices_, recipe_.budget, 25), dtype_, kAny)));
  }

  Tensor layout(const Dims& shape, aclDataType dtype, Coincidence coincidence) {
    return choose_layout(choices_, shape, dtype, coincidence);
  }

  // Gives a tensor a block of its own, or a place on, in or right behind an earlier tensor.
  Tensor place(Tensor tensor) {
    if (overlaps_ && !placed_.empty() && choices_.one_in(2)) {
      const Tensor& other = choices_.among(placed_);
      const uint64_t length = end_of(other) - other.data;
      tensor.data = other.data + choices_.among({uint64_t{0}, length, choices_.below(length + 1)});
    } else {
      tensor.data = blocks_++ << kBlockShift;
      if (choices_.one_in(3)) tensor.data += choices_.one_in(2) ? 16 : choices_.below(64);
    }
    const auto alignment = static_cast<uintptr_t>(size_of(component(tensor.dtype)));
    tensor.data = (tensor.data + alignment - 1) / alignment * alignment;
    placed_.push_back(tensor);
    return tensor;
  }

  // The same view as an earlier one, or its neighbour among interleaved channels.
  Tensor shifted_copy_of_earlier() {
    Tensor tensor = choices_.one_in(2) ? choices_.among(placed_) : placed_.back();
    tensor.data += static_cast<uintptr_t>(choices_.among({0, 0, 1, 2, 19}) * size_of(tensor.dtype));
    return tensor;
  }

  void add(size_t argument, const Tensor& tensor) {
    call_.arguments[argument].tensors.push_back(tensor);
  }

  static uintptr_t end_of(const Tensor& tensor) {
    return count(tensor) == 0 ? tensor.data : static_cast<uintptr_t>(byte_span(tensor).end);
  }

  void allocate(Arena& arena) {
    std::vector<size_t> sizes(blocks_, 1);
    for (const Tensor* tensor : call_.operands()) {
      size_t& size = sizes[tensor->data >> kBlockShift];
      size = std::max<size_t>(size, end_of(*tensor) & kPositionMask);
    }
    // AddressSanitizer sees an overrun of an exact block; other builds need bytes to compare.
    const size_t guard = choices_.one_in(2) ? 80 : 0;
    std::vector<uintptr_t> addresses;
    for (const size_t size : sizes) {
      Block& block = arena.allocate(size + guard, recipe_.space);
      fill_with_noise(block.bytes, random_);
      addresses.push_back(block.address);
    }
    for (Tensor* tensor : call_.operands()) {
      tensor->data = addresses[tensor->data >> kBlockShift] + (tensor->data & kPositionMask);
    }
    if (computes()) choose_numbers(arena.memory());
  }

  bool computes() const {
    if (call_.op != Operator::stack) {
      return call_.op == Operator::foreach_sub_scalar || call_.accumulate;
    }
    const std::vector<Tensor>& inputs = call_.arguments[0].tensors;
    return std::any_of(inputs.begin(), inputs.end(),
                       [&](const Tensor& input) { return input.dtype != call_.tensor(1).dtype; });
  }

  void choose_numbers(Memory& memory) {
    for (size_t i = 0; i < call_.arguments.size(); ++i) {
      if (!signature(call_.op).parameters[i].is_input) continue;
      for (const Tensor& tensor : call_.arguments[i].tensors) {
        if (count(tensor) == 0) continue;
        fill_with_numbers(memory.bytes(byte_span(tensor)), tensor.dtype, random_);
      }
    }
  }

  static constexpr Coincidence kAny = Coincidence::allowed;
  static constexpr Coincidence kDistinct = Coincidence::forbidden;

  const Recipe& recipe_;
  Choices& choices_;
  Random random_;
  aclDataType dtype_;
  bool overlaps_;
  Call call_;
  std::vector<Tensor> placed_;
  uintptr_t blocks_ = 0;
};

}  // namespace

Call generate_call(const Recipe& recipe, Choices& choices, Arena& arena) {
  return Generator(recipe, choices).generate(arena);
}

}  // namespace model
