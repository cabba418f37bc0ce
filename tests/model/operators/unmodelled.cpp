// An operator of which the model knows only the signature. It may refuse any call, but is held to
// the rules that all operators share, and to its own result on separate copies.
#include "model/behaviour.h"
#include "model/copies.h"

namespace model {
namespace {

void choose_tensors(Generator& g, size_t argument, const std::vector<Dims>& shapes) {
  const Parameter& parameter = g.call.parameter(argument);
  const aclDataType dtype = g.choices.one_in(8) ? g.scalar_dtype() : g.dtype;
  for (Dims shape : parameter.is_list() ? shapes : std::vector<Dims>{shapes[0]}) {
    if (g.choices.one_in(8)) {
      shape = choose_shape(g.choices, g.recipe.budget, 8);
    } else if (!shape.empty() && g.choices.one_in(4)) {
      shape.erase(shape.begin(), shape.begin() + g.choices.between(1, std::ssize(shape)));
    }
    g.add(argument, shape, dtype, parameter.is_output() ? kDistinct : kAny);
  }
}

Number choose_number(Generator& g, Form form) {
  switch (form) {
    case Form::scalar:
    case Form::scalar_list:
      return g.number(g.scalar_dtype());
    case Form::float_array:
      return g.number(ACL_FLOAT);
    case Form::real:
      return g.number(ACL_DOUBLE);
    case Form::flag:
    case Form::bool_array:
      return integer(g.choices.one_in(2));
    case Form::string:
      return integer(g.choices.between(1, 127));
    case Form::data_type:
      return integer(g.choices.one_in(2) ? g.scalar_dtype() : g.dtype);
    default:
      return integer(g.choices.among({0, 1, -1, 2, -2, 3}));
  }
}

void choose(Generator& g) {
  std::vector<Dims> shapes = g.list_shapes();
  if (shapes.empty()) shapes.emplace_back();
  for (size_t i = 0; i < g.call.arguments.size(); ++i) {
    const Parameter& parameter = g.call.parameter(i);
    if (parameter.optional && g.choices.one_in(2)) {
      g.call.arguments[i].handle = Handle::null;
    } else if (parameter.holds_tensors()) {
      choose_tensors(g, i, shapes);
    } else {
      size_t length = parameter.form == Form::scalar_list ? shapes.size() : 1;
      if (parameter.form >= Form::int_array && parameter.form <= Form::string) {
        length = g.choices.below(5);
      }
      for (; length > 0; --length) g.add(i, choose_number(g, parameter.form));
    }
  }
}

Refusals check(const Call& call, Product /*product*/) {
  const bool has_list = any(call.op->parameters, [](const Parameter& p) { return p.is_list(); });
  return Refusals().perhaps(kInvalid).perhaps(has_list ? kTiling : kInvalid);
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
