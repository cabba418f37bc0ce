// An operator of which the model knows only the signature and some examples. It may refuse any
// call, but is held to the rules that all operators share, and to its own result on separate
// copies.
#include <algorithm>
#include <map>

#include "model/behaviour.h"
#include "model/copies.h"
#include "model/examples.h"
#include "model/extremes.h"

namespace model {
namespace {

Number choose_number(Generator& g, Form form) {
  switch (form) {
    case Form::scalar:
    case Form::scalar_list:
      return g.number(g.scalar_dtype());
    case Form::float_array:
    case Form::real:
      return g.number(ACL_FLOAT);
    case Form::flag:
    case Form::bool_array:
      return integer(g.choices.one_in(2));
    case Form::string:
      return integer(g.choices.between(1, 127));
    case Form::data_type:
      return integer(g.choices.one_in(2) ? g.scalar_dtype() : g.dtype);
    default:
      return integer(choose_integer(g.choices));
  }
}

std::vector<ExampleTensor*> tensors_of(Example& example) {
  std::vector<ExampleTensor*> tensors;
  for (ExampleArgument& argument : example) {
    for (ExampleTensor& tensor : argument.tensors) tensors.push_back(&tensor);
  }
  return tensors;
}

ExampleTensor* choose_tensor(Generator& g, Example& example) {
  const std::vector<ExampleTensor*> tensors = tensors_of(example);
  return g.choices.among(tensors);
}

// Equal extents are mostly the same one, so changing them together tends to keep a call valid.
void change_extent(Generator& g, Example& example) {
  const std::vector<ExampleTensor*> tensors = tensors_of(example);
  const Dims shape = g.choices.among(tensors)->shape;
  if (shape.empty()) return;
  const int64_t before = g.choices.among(shape);
  const int64_t after = g.choices.among({0, 1, 2, 3, 8, 17, 33, 64, 65, 130, 300, 1030});
  for (const ExampleTensor* tensor : tensors) {
    Dims changed = tensor->shape;
    std::ranges::replace(changed, before, after);
    if (product(changed) > std::max(Wide{4} * g.recipe.budget, product(tensor->shape))) return;
  }
  for (ExampleTensor* tensor : tensors) std::ranges::replace(tensor->shape, before, after);
  if (before < 2 || g.choices.one_in(2)) return;
  for (size_t i = 0; i < example.size(); ++i) {
    if (is_among(g.call.parameter(i).form, {Form::integer, Form::int_array}))
      std::ranges::replace(example[i].numbers, integer(before), integer(after));
  }
}

void change_dtype(Generator& g, Example& example) {
  const aclDataType before = choose_tensor(g, example)->dtype;
  for (ExampleTensor* tensor : tensors_of(example)) {
    if (tensor->dtype == before) tensor->dtype = g.dtype;
  }
}

void change_argument(Generator& g, Example& example) {
  const size_t i = g.choices.below(example.size());
  const Parameter& parameter = g.call.parameter(i);
  ExampleArgument& argument = example[i];
  if (parameter.optional && (argument.is_null || g.choices.one_in(2))) {
    const ExampleTensor other = *choose_tensor(g, example);
    argument = {.is_null = !argument.is_null || parameter.form == Form::scalar};
    if (!argument.is_null && parameter.holds_tensors()) argument.tensors = {other};
  } else if (!argument.tensors.empty()) {
    ExampleTensor& tensor = g.choices.among(argument.tensors);
    if (g.choices.one_in(2)) {
      tensor.values.reset();
    } else {
      tensor.dtype = g.scalar_dtype();
    }
  } else if (!argument.numbers.empty()) {
    const Number number = choose_number(g, parameter.form);
    g.choices.among(argument.numbers) = number;
  }
}

void fill_within(const Tensor& tensor, ExampleTensor::Range range, Memory& memory, Random& random) {
  const Kind kind = facts(tensor.dtype).kind;
  if (count(tensor) == 0 || kind > Kind::real) return;
  const auto width = random.below(4) == 0 ? 0 : static_cast<uint64_t>(range.high - range.low);
  std::vector<Element> elements(static_cast<size_t>(count(tensor)));
  for (Element& element : elements) {
    constexpr uint64_t kSteps = 16;
    element = kind == Kind::real
                  ? from_double(static_cast<double>(range.low) +
                                    static_cast<double>(random.below(width * kSteps + 1)) / kSteps,
                                0, tensor.dtype)
                  : from_integer(range.low + Wide{random.below(width + 1)}, tensor.dtype);
  }
  memory.write(tensor, elements);
}

const std::vector<Example>& known_examples(const Operator& op) {
  static std::map<std::string_view, std::vector<Example>> known;
  std::vector<Example>& examples = known[op.name];
  if (examples.empty()) examples = examples_of(op);
  if (examples.empty())
    throw Mismatch(std::string(op.name) + " has no example: run scripts/checks/oracle --record");
  return examples;
}

void choose(Generator& g) {
  Example example = g.choices.among(known_examples(*g.call.op));
  for (int changes = g.choices.among({0, 1, 1, 2, 3}); changes > 0; --changes)
    g.choices.among({change_extent, change_extent, change_dtype, change_argument})(g, example);

  for (size_t i = 0; i < example.size(); ++i) {
    if (example[i].is_null) g.call.arguments[i].handle = Handle::null;
    g.call.arguments[i].numbers = example[i].numbers;
    for (const ExampleTensor& tensor : example[i].tensors) {
      g.add(i, tensor.shape, tensor.dtype, g.call.parameter(i).is_output() ? kDistinct : kAny);
    }
  }
  g.fill = [&g, example](Memory& memory) {
    for (size_t i = 0; i < example.size(); ++i) {
      for (size_t member = 0; member < example[i].tensors.size(); ++member) {
        if (const auto& range = example[i].tensors[member].values)
          fill_within(g.call.list(i)[member], *range, memory, g.random);
      }
    }
  };
}

Refusals check(const Call& call, Product /*product*/) {
  const bool has_list = any(call.op->parameters, [](const Parameter& p) { return p.is_list(); });
  // Another argument may make an optional one necessary.
  const bool has_null =
      any(call.arguments, [](const Argument& a) { return a.handle == Handle::null; });
  return Refusals()
      .perhaps(kInvalid)
      .perhaps(has_list ? kTiling : kInvalid)
      .perhaps(has_null ? kNull : kInvalid);
}

// Whether an output meets another, or meets anything where members apply one after the other.
bool depends_on_order(const Call& call) {
  struct Access {
    const Tensor* tensor;
    const Parameter* parameter;
  };
  std::vector<Access> accesses;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& own = call.parameter(i);
    for (const Tensor& tensor : call.list(i)) {
      const auto conflicts = [&](const Access& access) {
        const int writers = own.is_output() + access.parameter->is_output();
        const bool in_list = own.is_list() || access.parameter->is_list();
        return writers >= (in_list ? 1 : 2) && spans_meet(*access.tensor, tensor);
      };
      if (any(accesses, conflicts)) return true;
      accesses.push_back({&tensor, &own});
    }
  }
  return false;
}

Outcome run(const Call& call, Memory& memory) {
  const auto is_packed = [](const Tensor& t) { return facts(t.dtype).bits % 8 != 0; };
  if (any_operand(call, is_packed) || depends_on_order(call)) return std::nullopt;
  return run_on_copies(call, memory, Strides::matter);
}

}  // namespace

const Behaviour kUnmodelled = {choose, check, run};

}  // namespace model
