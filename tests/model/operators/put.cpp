#include "model/behaviour.h"

namespace model {
namespace {

enum Position : size_t { kSelf, kIndex, kSource, kAccumulate };

void choose_indices(Generator& g, Memory& memory) {
  const Tensor& index = g.call.tensor(kIndex);
  if (count(index) == 0) return;
  Choices& choices = g.choices;
  const auto limit = static_cast<uint64_t>(count(g.call.tensor(kSelf)));
  // A narrow window makes duplicates, and slides to the last element.
  const uint64_t window = choices.one_in(4) ? std::min(limit, 1 + choices.below(8)) : limit;
  const bool ascending = choices.one_in(8);
  std::vector<Element> indices(static_cast<size_t>(count(index)));
  for (size_t i = 0; i < indices.size(); ++i) {
    const uint64_t step = ascending ? i % window : g.random.below(window);
    indices[i] = from_integer(limit - window + step, index.dtype);
  }
  if (choices.one_in(10)) {
    const Wide sign_bit = Wide{1} << (facts(index.dtype).bits - 1);
    // 2^32 is index 0 to code that looks at the low half alone.
    const auto bad = choices.among<Wide>({limit, -1, sign_bit, sign_bit - 1, Wide{1} << 32});
    (choices.one_in(2) ? indices.back() : choices.among(indices)) = from_integer(bad, index.dtype);
  }
  memory.write(index, indices);
}

void choose(Generator& g) {
  Choices& choices = g.choices;
  const bool accumulates = g.computes = choices.one_in(2);
  g.add(kAccumulate, integer(accumulates));
  const Dims target = choose_shape(choices, choices.one_in(3) ? 24 : g.recipe.budget, 8);
  Dims updates = choose_shape(choices, choices.one_in(3) ? 24 : g.recipe.budget, 8);
  if (product(target) == 0) updates = {0};
  g.add(kSelf, target, g.dtype, kDistinct);
  g.add(kIndex, updates, choices.among({ACL_INT64, ACL_INT32}), kAny);
  if (choices.one_in(4)) updates = choose_reshape(choices, updates);
  g.add(kSource, updates, g.dtype, kAny);
  g.fill = [&g](Memory& memory) { choose_indices(g, memory); };
}

Refusals check(const Call& call, Product product) {
  const Tensor& self = call.tensor(kSelf);
  const Tensor& index = call.tensor(kIndex);
  const Tensor& source = call.tensor(kSource);
  return Refusals()
      .when(!is_supported(call, self.dtype) || lacks(product, self.dtype), kInvalid)
      .when(is_old(product) && facts(self.dtype).kind == Kind::complex, kInvalid)
      .when(!is_among(index.dtype, {ACL_INT32, ACL_INT64}) || source.dtype != self.dtype, kInvalid)
      .when(any_operand(call, has_rank_above_8), kInvalid)
      .when(count(index) != count(source) || (count(self) == 0 && count(index) != 0), kInvalid)
      .when(is_too_much_work(index) || is_too_much_work(source), kInvalid);
}

Outcome run(const Call& call, Memory& memory) {
  const Tensor& self = call.tensor(kSelf);
  const aclDataType index_type = call.tensor(kIndex).dtype;
  const bool accumulates = call.integer(kAccumulate) != 0;
  const Dims places = positions(self);
  std::vector<Element> values = memory.read(self);
  const std::vector<Element> indices = memory.read(call.tensor(kIndex));
  const std::vector<Element> source = memory.read(call.tensor(kSource));
  for (const Element& element : indices) {
    const Wide index = to_integer(element, index_type);
    if (index < 0 || index >= std::ssize(values)) return kInvalid;
  }
  for (size_t i = 0; i < indices.size(); ++i) {
    const auto index = static_cast<size_t>(to_integer(indices[i], index_type));
    values[index] = accumulates ? add(values[index], source[i], self.dtype) : source[i];
    if (accumulates) memory.allow_any_nan(self, places[index], values[index]);
  }
  memory.write(self, values);
  return ACLNN_SUCCESS;
}

}  // namespace

const Behaviour kPut = {choose, check, run};

}  // namespace model
