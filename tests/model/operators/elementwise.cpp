// The foreach and pointwise families. A pointwise call counts as one with lists of one member.
#include "model/operators/elementwise.h"

#include <cmath>

#include "model/copies.h"

namespace model {
namespace elementwise {
namespace {

template <typename Predicate>
size_t first_where(const Call& call, Predicate predicate) {
  const std::span parameters = call.op->parameters;
  return static_cast<size_t>(std::ranges::find_if(parameters, predicate) - parameters.begin());
}

std::optional<Dims> broadcast(Dims a, Dims b) {
  if (a.size() < b.size()) std::swap(a, b);
  b.insert(b.begin(), a.size() - b.size(), 1);
  for (size_t axis = 0; axis < a.size(); ++axis) {
    if (a[axis] == 1) a[axis] = b[axis];
    if (b[axis] != 1 && b[axis] != a[axis]) return std::nullopt;
  }
  return a;
}

// The view of a tensor that has the shape which it is broadcast to.
Tensor expanded(Tensor tensor, const Dims& shape) {
  for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    if (tensor.shape[axis] == 1) tensor.strides[axis] = 0;
  }
  tensor.strides.insert(tensor.strides.begin(), shape.size() - tensor.shape.size(), 0);
  tensor.shape = shape;
  return tensor;
}

// Whether every source, and every number, is of a type to compute with.
bool has_supported_types(const Call& call) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = call.parameter(i);
    const auto is_refused = [&](const Tensor& t) {
      return facts(t.dtype).kind > Kind::real || is_wide_unsigned(t.dtype);
    };
    if (parameter.use == Use::condition) {
      if (!is_among(call.tensor(i).dtype, {ACL_BOOL, ACL_UINT8})) return false;
    } else if (is_source(parameter) && !is_supported(call, call.list(i))) {
      return false;
    }
    if (is_number(parameter) && any(call.list(i), is_refused)) return false;
    if (any(call.arguments[i].numbers, [](const Number& n) { return n.kind() > Kind::real; })) {
      return false;
    }
  }
  return true;
}

bool lengths_agree(const Call& call) {
  const Wide members = std::ssize(call.list(first_source(call)));
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = call.parameter(i);
    const Argument& argument = call.arguments[i];
    if (!is_number(parameter)) {
      if (std::ssize(argument.tensors) != members) return false;
      continue;
    }
    const Wide numbers =
        parameter.holds_tensors() ? count(argument.tensors[0]) : std::ssize(argument.numbers);
    if (numbers != (parameter.per_member ? members : 1)) return false;
  }
  return true;
}

bool shapes_agree(const Call& call) {
  const std::vector<Tensor>& out = call.list(destination(call));
  for (size_t member = 0; member < out.size(); ++member) {
    const std::optional<Dims> shape = result_shape(call, member);
    if (!shape || without_ones(*shape) != without_ones(out[member].shape)) return false;
  }
  return true;
}

bool numbers_are_in_range(const Call& call) {
  const aclDataType promoted = promoted_dtype(call);
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    for (const Number& number : call.arguments[i].numbers) {
      if (!is_in_range(number, call.parameter(i).use, promoted)) return false;
    }
  }
  return true;
}

Refusals check(const Call& call, Product /*product*/) {
  Refusals refusals;
  refusals.when(!has_supported_types(call), kInvalid)
      .when(any(call.arguments, [](const Argument& a) { return dtypes_differ(a.tensors); }),
            kTiling)
      .when(!lengths_agree(call) || !shapes_agree(call), has_lists(call) ? kTiling : kInvalid);
  // Otherwise there is no result, and so no type that it could have.
  const std::vector<Tensor>& out = call.list(destination(call));
  if (!has_supported_types(call) || !lengths_agree(call) || out.empty()) return refusals;
  return refusals.when(!can_cast(result_dtype(call), out[0].dtype), kInvalid)
      .when(!can_compute_in(*call.op, promoted_dtype(call)), kInvalid)
      .when(!numbers_are_in_range(call), kInvalid);
}

bool divides_by_zero(const Call& call, Memory& memory) {
  const size_t position =
      first_where(call, [](const Parameter& p) { return p.use == Use::divisor; });
  const aclDataType promoted = promoted_dtype(call);
  if (position == call.arguments.size() || facts(promoted).kind == Kind::real ||
      count(call.tensor(destination(call))) == 0) {
    return false;
  }
  const auto is_zero = [&](const Element& element, aclDataType dtype) {
    return to_integer(cast(element, dtype, promoted), promoted) == 0;
  };
  if (is_number(call.parameter(position)))
    return is_zero(call.number(position).value, call.number(position).dtype);
  const Tensor& divisor = call.tensor(position);
  return any(memory.read(divisor), [&](const Element& e) { return is_zero(e, divisor.dtype); });
}

// The highest kind in a list of numbers counts for every member. So the call for one member has a
// second one, without elements, that brings it in.
void add_highest_number(const Call& call, size_t numbers, Call& single) {
  const Number& highest =
      *std::ranges::max_element(call.arguments[numbers].numbers, {}, &Number::kind);
  if (highest.kind() == single.number(numbers).kind()) return;
  single.arguments[numbers].numbers.push_back(highest);
  for (size_t i = 0; i < single.arguments.size(); ++i) {
    if (!call.parameter(i).is_list()) continue;
    Tensor empty = single.tensor(i);
    empty.shape = empty.strides = {0};
    single.arguments[i].tensors.push_back(empty);
  }
}

// `call` has the contents of its tensors of numbers in `numbers` too. Returns whether it wrote a
// NaN.
bool run_member(const Call& call, size_t member, Memory& memory) {
  const Dims shape = result_shape(call, member).value_or(Dims{});
  const Dims flat = shape.empty() ? shape : Dims{static_cast<int64_t>(product(shape))};
  Copies copies;
  Call single{call.op, std::vector<Argument>(call.arguments.size())};
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = call.parameter(i);
    Argument& argument = single.arguments[i];
    if (is_number(parameter)) {
      const Number& number = call.arguments[i].numbers[parameter.per_member ? member : 0];
      if (!parameter.holds_tensors()) {
        argument.numbers = {number};
      } else {
        argument.tensors = {copies.dense(number.dtype, {1}, {number.value})};
      }
    } else if (const Tensor& tensor = call.list(i)[member]; !parameter.is_input()) {
      argument.tensors = {copies.dense(tensor.dtype, flat, {})};
    } else if (tensor.shape.empty()) {  // Rank 0 counts for less in promotion.
      argument.tensors = {copies.dense(tensor.dtype, {}, memory.read(tensor))};
    } else {
      argument.tensors = {copies.dense(tensor.dtype, flat, memory.read(expanded(tensor, shape)))};
    }
  }
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (call.parameter(i).form == Form::scalar_list) add_highest_number(call, i, single);
  }
  require_success_on_copies(copies.run(single));
  const size_t out = destination(call);
  return memory.write_computed(call.list(out)[member], copies.read(single.tensor(out)));
}

// Whether a later member reads this one's result as another type.
bool is_reinterpreted(const Call& call, size_t member) {
  const Tensor& out = call.list(destination(call))[member];
  const auto reinterprets = [&](const Tensor& t) {
    return t.dtype != out.dtype && spans_meet(t, out);
  };
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (is_source(call.parameter(i)) &&
        any(std::span(call.list(i)).subspan(member + 1), reinterprets))
      return true;
  }
  return false;
}

Outcome run(const Call& given, Memory& memory) {
  const size_t members = given.list(destination(given)).size();
  if (members == 0) return ACLNN_SUCCESS;
  Call call = given;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (!is_number(call.parameter(i)) || !call.parameter(i).holds_tensors()) continue;
    for (const Element& element : memory.read(call.tensor(i))) {
      call.arguments[i].numbers.push_back({call.tensor(i).dtype, element});
    }
  }
  if (!numbers_are_in_range(call) || divides_by_zero(call, memory)) return kInvalid;
  for (size_t member = 0; member < members; ++member) {
    // The payload of a NaN is free, and would then decide a number.
    if (run_member(call, member, memory) && is_reinterpreted(call, member)) return std::nullopt;
  }
  return ACLNN_SUCCESS;
}

}  // namespace

size_t first_source(const Call& call) { return first_where(call, is_source); }

size_t destination(const Call& call) { return first_where(call, &Parameter::is_output); }

// As torch.result_type, in three tiers: a lower one counts only if it is of a higher kind.
aclDataType promoted_dtype(const Call& call) {
  enum Tier { kWithAxes, kRankZero, kNumbers };
  aclDataType tiers[] = {ACL_BOOL, ACL_BOOL,
                         call.op->result == ResultType::floating ? ACL_FLOAT : ACL_BOOL};
  const auto include = [&](Tier tier, aclDataType type) {
    const Kind kind = facts(type).kind;
    if (tier == kNumbers && kind != Kind::boolean)
      type = kind == Kind::real ? ACL_FLOAT : ACL_INT64;
    tiers[tier] = promote(tiers[tier], type).value_or(type);
  };
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = call.parameter(i);
    if (parameter.use == Use::condition) continue;
    if (is_source(parameter)) {
      const Tensor& tensor = call.tensor(i);
      include(parameter.is_list() || !tensor.shape.empty() ? kWithAxes : kRankZero, tensor.dtype);
    } else if (is_among(parameter.use, {Use::number, Use::modular, Use::exponent, Use::divisor})) {
      for (const Tensor& tensor : call.list(i)) include(kNumbers, tensor.dtype);
      for (const Number& number : call.arguments[i].numbers) include(kNumbers, number.dtype);
    }
  }
  return *std::ranges::max_element(tiers, {}, [](aclDataType type) { return facts(type).kind; });
}

aclDataType result_dtype(const Call& call) {
  return call.op->result == ResultType::boolean ? ACL_BOOL : promoted_dtype(call);
}

bool can_compute_in(const Operator& op, aclDataType promoted) {
  if (op.result == ResultType::only_float) return facts(promoted).kind == Kind::real;
  if (op.result == ResultType::not_bool && promoted == ACL_BOOL) return false;
  return std::ranges::find(op.dtypes, promoted) != op.dtypes.end();
}

std::optional<Dims> result_shape(const Call& call, size_t member) {
  std::optional<Dims> shape = call.list(first_source(call))[member].shape;
  for (size_t i = 0; shape && i < call.arguments.size(); ++i) {
    if (!is_source(call.parameter(i))) continue;
    const Dims& own = call.list(i)[member].shape;
    if (has_lists(call) && own != *shape) return std::nullopt;
    shape = broadcast(*shape, own);
  }
  return shape;
}

bool is_in_range(const Number& number, Use use, aclDataType promoted) {
  if (is_among(use, {Use::modular, Use::divisor, Use::setting})) return true;
  const double value = value_of(number.value, number.dtype);
  if (use == Use::rounding) return is_among(value, {1., 2., 3., 5., 7.});
  const bool is_coefficient = is_among(use, {Use::coefficient, Use::value});
  if (facts(promoted).kind == Kind::real) {
    constexpr double kRoundsToInfinity = 0x1p128 - 0x1p103;
    return !is_coefficient || promoted == ACL_DOUBLE || !std::isfinite(value) ||
           std::abs(value) < kRoundsToInfinity;
  }
  if (use == Use::value && promoted == ACL_BOOL) return true;
  // Only a number that does not promote can be a float here. Beyond INT64, it is out of range
  // although it is whole.
  const bool is_float = number.kind() == Kind::real;
  if (is_float && (std::isnan(value) || value < -0x1p63 || value >= 0x1p63)) return false;
  if (is_float && use == Use::coefficient && std::trunc(value) != value) return false;
  const Wide whole =
      is_float ? static_cast<int64_t>(value) : to_integer(number.value, number.dtype);
  if (is_coefficient && (promoted == ACL_BOOL || (promoted == ACL_UINT8 && whole < 0)))
    return promoted == ACL_BOOL || whole >= -255;
  const bool fits = to_integer(from_integer(whole, promoted), promoted) == whole;
  return fits && (use != Use::exponent || whole >= 0);
}

}  // namespace elementwise

const Behaviour kElementwise = {elementwise::choose, elementwise::check, elementwise::run};

}  // namespace model
