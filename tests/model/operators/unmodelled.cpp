// An operator of which the model knows only the signature and some examples. It may refuse any
// call, but is held to the rules that all operators share, and to its own result on separate
// copies.
#include <algorithm>

#include "model/behaviour.h"
#include "model/copies.h"
#include "model/variation.h"

namespace model {
namespace {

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

// Such a tensor gets memory for one element at most. Phase one cannot tell.
bool is_vast(const Dims& shape, const Recipe& recipe) {
  Dims extents = shape;
  std::erase(extents, 0);
  return product(extents) > std::max<int64_t>(4 * recipe.budget, 4096);
}

void choose(Generator& g) {
  const Example example = choose_variation(g);
  for (size_t i = 0; i < example.size(); ++i) {
    if (example[i].is_null) g.call.arguments[i].handle = Handle::null;
    g.call.arguments[i].numbers = example[i].numbers;
    for (const ExampleTensor& tensor : example[i].tensors) {
      g.add(i, is_vast(tensor.shape, g.recipe) ? Dims{} : tensor.shape, tensor.dtype,
            g.call.parameter(i).is_output() ? kDistinct : kAny);
    }
  }
  g.fill = [&g, example](Memory& memory) {
    for (size_t i = 0; i < example.size(); ++i) {
      for (size_t member = 0; member < example[i].tensors.size(); ++member) {
        const auto& [dtype, shape, values] = example[i].tensors[member];
        Tensor& tensor = g.call.arguments[i].tensors[member];
        if (is_vast(shape, g.recipe)) {
          const uintptr_t data = tensor.data;
          tensor = row_major_tensor(dtype, shape);
          tensor.data = data;
        } else if (values) {
          fill_within(tensor, *values, memory, g.random);
        }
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
  if (!call.op->output_may_coincide) return run_on_copies(call, memory, Strides::matter);
  // A fill writes each place once, however vast the view.
  Call compact = call;
  for (Tensor* tensor : compact.operands()) *tensor = without_broadcast_axes(*tensor);
  return run_on_copies(compact, memory, Strides::matter);
}

}  // namespace

const Behaviour kUnmodelled = {choose, check, run};

}  // namespace model
