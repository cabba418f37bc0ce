// Valid calls of the foreach and pointwise families.
#include "model/operators/elementwise.h"

namespace model::elementwise {
namespace {

// With some extents turned into 1, and perhaps without the first axes.
Dims choose_part(Choices& choices, Dims shape) {
  if (!choices.one_in(2)) return shape;
  for (int64_t& extent : shape) {
    if (choices.one_in(3)) extent = 1;
  }
  if (choices.one_in(2)) {
    shape.erase(shape.begin(), shape.begin() + choices.between(0, std::ssize(shape)));
  }
  return shape;
}

// The tensors get their places later, when their types are final.
void choose_sources(Generator& g, const std::vector<Dims>& shapes, bool reused) {
  for (size_t i = 0; i < g.call.arguments.size(); ++i) {
    const Parameter& parameter = g.call.parameter(i);
    if (!is_source(parameter)) continue;
    aclDataType dtype = g.choices.one_in(4) ? g.choices.among(g.recipe.dtypes) : g.dtype;
    if (parameter.use == Use::condition) dtype = g.choices.among({ACL_BOOL, ACL_BOOL, ACL_UINT8});
    const bool written = parameter.is_output() || (reused && i == first_source(g.call));
    for (const Dims& shape : shapes) {
      const Dims own = written || has_lists(g.call) ? shape : choose_part(g.choices, shape);
      g.add(i, g.layout(own, dtype, written ? kDistinct : kAny));
    }
  }
}

// Only their types: their range depends on the result's.
void choose_number_types(Generator& g, size_t members) {
  for (size_t i = 0; i < g.call.arguments.size(); ++i) {
    const Parameter& parameter = g.call.parameter(i);
    if (!is_number(parameter)) continue;
    if (!parameter.is_descriptor()) {
      g.add(i, Number{parameter.form == Form::real ? ACL_FLOAT : ACL_INT64});
      continue;
    }
    const size_t amount = parameter.per_member ? members : 1;
    const aclDataType dtype = g.choices.one_in(2) ? g.scalar_dtype() : g.dtype;
    if (parameter.holds_tensors()) {
      const Dims shape = g.output_shape({static_cast<int64_t>(amount)});
      g.add(i, g.layout(shape, is_wide_unsigned(dtype) ? ACL_INT32 : dtype, kAny));
      continue;
    }
    const bool mixed = g.choices.one_in(4);
    for (size_t k = 0; k < amount; ++k) g.add(i, Number{mixed ? g.scalar_dtype() : dtype});
  }
}

// Where the types so far promote to one that the operator refuses.
void mend_promotion(Generator& g) {
  for (size_t i = 0; i < g.call.arguments.size(); ++i) {
    if (can_compute_in(*g.call.op, promoted_dtype(g.call))) return;
    for (Number& number : g.call.arguments[i].numbers) number.dtype = ACL_INT64;
    if (!is_source(g.call.parameter(i))) continue;
    for (Tensor& tensor : g.call.arguments[i].tensors) tensor.dtype = g.call.op->dtypes[0];
  }
}

// Among many small integers one would be 0, which an integer division refuses.
void fill_divisors(Generator& g, Memory& memory) {
  for (size_t i = 0; i < g.call.arguments.size(); ++i) {
    const Parameter& parameter = g.call.parameter(i);
    if (parameter.use != Use::divisor || !is_source(parameter) || g.choices.one_in(8)) continue;
    const Tensor& tensor = g.call.tensor(i);
    if (facts(tensor.dtype).kind == Kind::real) continue;
    std::vector<Element> values = memory.read(tensor);
    for (Element& value : values) {
      if (to_integer(value, tensor.dtype) == 0) value = from_integer(1, tensor.dtype);
    }
    memory.write(tensor, values);
  }
}

Number choose_in_range(Generator& g, aclDataType dtype, Use use, aclDataType promoted) {
  const Number number = g.number(dtype);
  if (is_in_range(number, use, promoted)) return number;
  return {dtype, cast(from_integer(1, ACL_BOOL), ACL_BOOL, dtype)};
}

void fill_tensors_of_numbers(Generator& g, aclDataType promoted, Memory& memory) {
  for (size_t i = 0; i < g.call.arguments.size(); ++i) {
    const Use use = g.call.parameter(i).use;
    if (!is_number(g.call.parameter(i)) || !g.call.parameter(i).holds_tensors()) continue;
    const Tensor& tensor = g.call.tensor(i);
    std::vector<Element> values(static_cast<size_t>(count(tensor)));
    for (Element& value : values) value = choose_in_range(g, tensor.dtype, use, promoted).value;
    // One that may be out of range, which only the launch can find.
    if (g.choices.one_in(8)) values.back() = g.number(tensor.dtype).value;
    memory.write(tensor, values);
  }
}

// A source itself, or one beside it. That of another member chains the members together.
std::optional<Tensor> choose_reuse(Generator& g, size_t member) {
  const std::vector<Tensor>& sources = g.call.list(first_source(g.call));
  if (!g.overlaps) return sources[member];
  const Tensor& other = g.choices.one_in(2) ? g.choices.among(sources) : sources[member];
  if (other.shape != sources[member].shape) return std::nullopt;
  return g.shifted(other);
}

void choose_outputs(Generator& g, size_t members, aclDataType result, bool reuses) {
  const aclDataType source = g.call.tensor(first_source(g.call)).dtype;
  reuses = reuses && can_cast(result, source);
  const aclDataType dtype = reuses ? source : g.output_dtype(result);
  for (size_t member = 0; member < members; ++member) {
    if (const std::optional<Tensor> reused = reuses ? choose_reuse(g, member) : std::nullopt) {
      g.add(destination(g.call), *reused);
    } else {
      const Dims shape = g.output_shape(result_shape(g.call, member).value_or(Dims{}));
      g.add(destination(g.call), shape, dtype, kDistinct);
    }
  }
}

}  // namespace

void choose(Generator& g) {
  const std::vector<Dims> shapes =
      has_lists(g.call) ? g.list_shapes()
                        : std::vector<Dims>{choose_shape(g.choices, g.recipe.budget, 12)};
  const bool reuses = g.choices.one_in(3);
  choose_sources(g, shapes, reuses);
  choose_number_types(g, shapes.size());
  if (!shapes.empty()) mend_promotion(g);

  const size_t out = destination(g.call);
  const bool in_place = g.call.parameter(out).is_input();
  if (in_place && !shapes.empty()) {
    const aclDataType needed = result_dtype(g.call);
    for (Tensor& self : g.call.arguments[out].tensors) {
      if (!can_cast(needed, self.dtype)) self.dtype = needed;
    }
  }
  for (Tensor* tensor : g.call.operands()) *tensor = g.place(*tensor);
  if (shapes.empty()) return;

  if (!in_place) choose_outputs(g, shapes.size(), result_dtype(g.call), reuses);
  const aclDataType promoted = promoted_dtype(g.call);
  for (size_t i = 0; i < g.call.arguments.size(); ++i) {
    for (Number& number : g.call.arguments[i].numbers) {
      number = choose_in_range(g, number.dtype, g.call.parameter(i).use, promoted);
    }
  }
  g.fill = [&g, promoted](Memory& memory) {
    fill_divisors(g, memory);
    fill_tensors_of_numbers(g, promoted, memory);
  };
}

}  // namespace model::elementwise
