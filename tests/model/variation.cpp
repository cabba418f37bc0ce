#include "model/variation.h"

#include <algorithm>
#include <utility>

#include "model/extremes.h"
#include "model/mending.h"
#include "model/rules.h"
#include "openaclnn/openaclnn.h"

namespace model {
namespace {

class Variation {
 public:
  explicit Variation(Generator& generator)
      : g_(generator), op_(*g_.call.op), example_(g_.choices.among(examples_of(op_))) {}

  Example make() && {
    const int changes = g_.choices.among({0, 1, 1, 1, 2, 2, 3, 4});
    const bool mends = !g_.choices.one_in(4);
    for (int i = 0; i < changes; ++i) {
      (this->*g_.choices.among(kChanges))();
      limit_sizes(example_);
    }
    if (changes > 0 && mends) mend_shapes(op_, example_);
    return std::move(example_);
  }

 private:
  std::vector<ExampleTensor*> tensors() {
    std::vector<ExampleTensor*> all;
    for (ExampleArgument& argument : example_) {
      for (ExampleTensor& tensor : argument.tensors) all.push_back(&tensor);
    }
    return all;
  }

  // Changes may have left the call none.
  ExampleTensor& choose_tensor() {
    const std::vector<ExampleTensor*> all = tensors();
    return all.empty() ? spare_ : *g_.choices.among(all);
  }

  // The bound that an index or a count is most likely to have.
  int64_t choose_bound() {
    const Dims& shape = choose_tensor().shape;
    if (shape.empty() || g_.choices.one_in(4)) return static_cast<int64_t>(product(shape));
    return g_.choices.one_in(4) ? std::ssize(shape) : g_.choices.among(shape);
  }

  int64_t choose_extent(int64_t before) {
    switch (g_.choices.below(8)) {
      case 0:
        return 0;
      case 1:
        return choose_integer(g_.choices) & INT64_MAX;
      case 2:
        return std::max<int64_t>(before, 1) - 1;
      case 3:
        return std::min(before, INT64_MAX - 1) + 1;
      default:
        return g_.choices.among({1, 2, 3, 4, 8, 17, 32, 33, 64, 65, 130, 300, 1030});
    }
  }

  int64_t choose_near(int64_t before) {
    const uint64_t kind = g_.choices.below(4);
    if (kind >= 2) return choose_integer(g_.choices);
    const Wide base = kind == 0 ? before : choose_bound();
    const Wide near = base + g_.choices.among({1, -1, 0});
    return static_cast<int64_t>(g_.choices.one_in(4) ? -near : near);
  }

  Number choose_number(Form form, const Number& before) {
    switch (form) {
      case Form::scalar:
      case Form::scalar_list:
        if (g_.choices.one_in(4)) return integer(choose_near(0));
        return g_.number(g_.choices.one_in(2) ? choose_type() : ACL_DOUBLE);
      case Form::float_array:
      case Form::real:
        return g_.number(ACL_FLOAT);
      case Form::flag:
      case Form::bool_array:
        return integer(before.value[0] == 0 ? 1 : 0);
      case Form::string:
        return integer(g_.choices.between(1, 127));
      case Form::data_type:
        return integer(g_.choices.one_in(2) ? choose_type() : g_.dtype);
      default:
        return integer(choose_near(static_cast<int64_t>(to_integer(before.value, ACL_INT64))));
    }
  }

  aclDataType choose_type() { return g_.choices.one_in(8) ? ACL_COMPLEX64 : g_.scalar_dtype(); }

  // Equal extents are mostly the same one, so changing them together tends to keep a call valid.
  void change_equal_extents() {
    const Dims shape = choose_tensor().shape;
    if (shape.empty()) return;
    const int64_t before = g_.choices.among(shape);
    const int64_t after = choose_extent(before);
    for (ExampleTensor* tensor : tensors()) std::ranges::replace(tensor->shape, before, after);
    if (before < 2 || g_.choices.one_in(2)) return;
    for (size_t i = 0; i < example_.size(); ++i) {
      if (is_among(op_.parameters[i].form, {Form::integer, Form::int_array}))
        std::ranges::replace(example_[i].numbers, integer(before), integer(after));
    }
  }

  void change_one_extent() {
    Dims& shape = choose_tensor().shape;
    if (shape.empty()) return;
    int64_t& extent = g_.choices.among(shape);
    extent = choose_extent(extent);
  }

  // Only an empty tensor can have such extents and still be run.
  void make_empty_and_vast() {
    const Dims before = choose_tensor().shape;
    if (before.empty()) return;
    Dims after = before;
    const int64_t vast = choose_integer(g_.choices) & INT64_MAX;
    for (int64_t& extent : after) extent = g_.choices.one_in(2) ? vast : extent;
    g_.choices.among(after) = 0;
    for (ExampleTensor* tensor : tensors()) {
      if (tensor->shape == before) tensor->shape = after;
    }
  }

  // Of one tensor, or of all that have its rank.
  void change_rank() {
    ExampleTensor& chosen = choose_tensor();
    const int64_t before = std::ssize(chosen.shape);
    const auto after = std::clamp<int64_t>(
        g_.choices.among<int64_t>({before + 1, before - 1, before + 1, before - 1, 0, 8, 9, 64}), 0,
        OPENACLNN_MAX_RANK);
    const int64_t position = g_.choices.between(0, std::min(before, after));
    const int64_t extent = after == before + 1 ? g_.choices.among({1, 2}) : 1;
    const bool together = g_.choices.one_in(2);
    for (ExampleTensor* tensor : tensors()) {
      Dims& shape = tensor->shape;
      if (together ? std::ssize(shape) != before : tensor != &chosen) continue;
      const auto place = shape.begin() + position;
      if (after < before) {
        shape.erase(place, place + (before - after));
      } else {
        shape.insert(place, static_cast<size_t>(after - before), extent);
      }
    }
  }

  void change_equal_dtypes() {
    const aclDataType before = choose_tensor().dtype;
    for (ExampleTensor* tensor : tensors()) {
      if (tensor->dtype == before) tensor->dtype = g_.dtype;
    }
  }

  void change_one_dtype() {
    const aclDataType dtype = g_.choices.one_in(4)
                                  ? g_.choices.among({ACL_INT4, ACL_HIFLOAT8, ACL_COMPLEX32})
                                  : choose_type();
    choose_tensor().dtype = dtype;
  }

  // To what indices may be, to one more than that, or to anything.
  void change_values() {
    std::vector<ExampleTensor*> candidates = tensors();
    if (!g_.choices.one_in(4)) std::erase_if(candidates, [](auto* each) { return !each->values; });
    if (candidates.empty()) return;
    std::optional<ExampleTensor::Range>& values = g_.choices.among(candidates)->values;
    const int64_t bound = std::clamp<int64_t>(choose_bound(), 1, 1 << 20);
    const int64_t low = g_.choices.among<int64_t>({0, 0, -1, -bound, -bound - 1});
    values = {low, bound - g_.choices.among({0, 1})};
    if (g_.choices.one_in(4)) values->low = values->high = choose_near(0);
    if (g_.choices.one_in(8)) values.reset();
  }

  template <typename Predicate>
  std::optional<size_t> choose_argument(Predicate suits) {
    std::vector<size_t> positions;
    for (size_t i = 0; i < example_.size(); ++i) {
      if (suits(op_.parameters[i], example_[i])) positions.push_back(i);
    }
    return positions.empty() ? std::nullopt : std::optional(g_.choices.among(positions));
  }

  // One, or all of an array.
  void change_numbers() {
    const auto i = choose_argument([](auto&, auto& argument) { return !argument.numbers.empty(); });
    if (!i) return change_equal_extents();
    std::vector<Number>& numbers = example_[*i].numbers;
    Number& number = g_.choices.among(numbers);
    number = choose_number(op_.parameters[*i].form, number);
    if (g_.choices.one_in(4)) std::ranges::fill(numbers, Number(number));
  }

  void change_length() {
    const auto i = choose_argument([](const Parameter& parameter, auto& argument) {
      return !argument.is_null && parameter.form <= Form::string &&
             !is_among(parameter.form, {Form::tensor, Form::scalar});
    });
    if (!i) return change_rank();
    const auto resize = [&](auto& members, auto filler) {
      const size_t size = members.size();
      if (size > 0) filler = members.back();
      members.resize(g_.choices.among<size_t>({size + 1, size - (size > 0), size + 2, 0, 1,
                                               2 * size, OPENACLNN_MAX_RANK + 1}),
                     filler);
    };
    const Parameter& parameter = op_.parameters[*i];
    if (parameter.is_list()) return resize(example_[*i].tensors, choose_tensor());
    resize(example_[*i].numbers, choose_number(parameter.form, {}));
  }

  void add_or_drop_optional() {
    const auto i = choose_argument([](auto& parameter, auto&) { return parameter.optional; });
    if (!i) return change_one_extent();
    const Parameter& parameter = op_.parameters[*i];
    const ExampleTensor other = choose_tensor();
    ExampleArgument& argument = example_[*i];
    argument = {.is_null = !argument.is_null};
    if (argument.is_null) return;
    if (parameter.holds_tensors()) {
      argument.tensors = {other};
    } else {
      argument.numbers = {choose_number(parameter.form, {})};
    }
  }

  void borrow_argument() {
    const Example& other = g_.choices.among(examples_of(op_));
    const size_t i = g_.choices.below(other.size());
    example_[i] = other[i];
  }

  static constexpr void (Variation::* kChanges[])() = {
      &Variation::change_equal_extents, &Variation::change_equal_extents,
      &Variation::change_one_extent,    &Variation::change_one_extent,
      &Variation::make_empty_and_vast,  &Variation::change_rank,
      &Variation::change_equal_dtypes,  &Variation::change_one_dtype,
      &Variation::change_values,        &Variation::change_numbers,
      &Variation::change_numbers,       &Variation::change_numbers,
      &Variation::change_numbers,       &Variation::change_length,
      &Variation::add_or_drop_optional, &Variation::borrow_argument};

  Generator& g_;
  const Operator& op_;
  Example example_;
  ExampleTensor spare_ = {ACL_FLOAT, {}, {}};
};

}  // namespace

Example choose_variation(Generator& generator) {
  // The changes have bytes of their own, so that another change keeps the layouts.
  Choices changes = generator.choices.part(40);
  std::swap(generator.choices, changes);
  Example example = Variation(generator).make();
  std::swap(generator.choices, changes);
  return example;
}

}  // namespace model
