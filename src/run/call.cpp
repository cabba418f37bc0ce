#include "run/call.h"

#include <algorithm>
#include <cstring>

#include "backend/addresses.h"
#include "backend/staging.h"
#include "core/allocation.h"
#include "core/axes.h"
#include "core/descriptor.h"
#include "ops/registry.h"

namespace openaclnn::runner {
namespace {

constexpr size_t kPrefixLength = std::string_view("aclnn").size();

// An open output has room for any rank.
constexpr auto kAxesOfOpenOutput = [] {
  std::array<Axis, kMaxRank> axes{};
  axes.fill({1, 1});
  return axes;
}();

bool holds_several(Kind kind) {
  return kind == Kind::tensor_list || (kind >= Kind::scalar_list && kind <= Kind::bool_array);
}

// It has the field that its parameter takes, and no other.
Status require_fitting(const Declaration& parameter, const openaclnnArgument& given, bool omitted) {
  const bool is_text = parameter.kind == Kind::string;
  const void* const field = parameter.holds_tensors() ? static_cast<const void*>(given.arrays)
                            : is_text                 ? static_cast<const void*>(given.text)
                                                      : given.numbers;
  const int fields =
      (given.arrays != nullptr) + (given.numbers != nullptr) + (given.text != nullptr);
  if (fields != (field != nullptr ? 1 : 0)) {
    return bad_type("{} takes only {}", parameter.name,
                    parameter.holds_tensors() ? "arrays"
                    : is_text                 ? "text"
                                              : "numbers");
  }
  if (given.forms != nullptr && !parameter.is_written())
    return invalid("{} has forms, but is no output", parameter.name);
  if (field == nullptr && !omitted) {
    const bool may_lack = given.count == 0 && (parameter.optional || holds_several(parameter.kind));
    return may_lack ? kOk : fail(ACLNN_ERR_PARAM_NULLPTR, "{} is missing", parameter.name);
  }
  if (!fits_in_memory(given.count, sizeof(View)))
    return invalid("{} has a count of {}, which no memory holds", parameter.name, given.count);
  if (is_text || holds_several(parameter.kind) || given.count == 1) return kOk;
  return bad_type("{} has a count of {}, but is no list", parameter.name, given.count);
}

Status require_describable(const openaclnnArray& array, Label label) {
  if (array.rank < 0 || static_cast<size_t>(array.rank) > kMaxRank)
    return invalid("{} has rank {}, but may have 0 to {}", label, array.rank, kMaxRank);
  if (array.rank > 0 && array.shape == nullptr)
    return fail(ACLNN_ERR_PARAM_NULLPTR, "{} has rank {}, but no shape", label, array.rank);
  if (size_of(array.dtype) > 0 || info(array.dtype).bits == 4) return kOk;
  return bad_type("{} has dtype {}, which no array has", label, array.dtype);
}

// A descriptor has the words for each flaw.
[[gnu::cold]] Status explain_flaw(const openaclnnArray& array, Label label) {
  const Descriptor::Fields fields{{array.shape, static_cast<size_t>(array.rank)},
                                  array.strides,
                                  array.offset,
                                  array.dtype,
                                  ACL_FORMAT_ND,
                                  {},
                                  nullptr};
  return Descriptor::make(fields)->check(label, {});
}

Status place_in_buffer(const openaclnnBuffer* handle, View& view, Label label, Memory*& memory) {
  const Buffer* buffer = find_handle<Buffer>(handle);
  if (buffer == nullptr) return invalid("the buffer of {} is not live: {}", label, kDeadHandle);
  memory = buffer->memory.get();
  view.data = memory->data();
  if (view.lowest_byte >= 0 && static_cast<uint64_t>(view.end_byte) <= memory->size()) return kOk;
  return invalid("{} spans bytes {} to {}, but its buffer has {}", label, view.lowest_byte,
                 view.end_byte, memory->size());
}

// A descriptor counts from the start of the storage, which we take to be the lowest element.
void start_at_lowest(View& view) {
  move_to(view, reinterpret_cast<std::byte*>(view.range().begin));
  Reach reach;
  if (!view.contiguous) measure(view, reach);  // Only now can it tell whether elements coincide.
}

}  // namespace

Status find_operator(const char* name, const Operator*& op) {
  TRY(require_pointer(ACLNN_ERR_PARAM_NULLPTR, "name", name));
  const std::span all = all_operators();
  const auto short_name = [](const Operator* each) { return each->name + kPrefixLength; };
  const auto precedes = [](const char* a, const char* b) { return std::strcmp(a, b) < 0; };
  const auto found = std::ranges::lower_bound(all, name, precedes, short_name);
  if (found == all.end() || precedes(name, short_name(*found))) {
    constexpr size_t kShown = 100;
    return unimplemented("no operator is named \"{}\"",
                         std::string_view(name, strnlen(name, kShown)));
  }
  op = *found;
  return kOk;
}

Status Call::read(const openaclnnArgument* arguments, uint64_t count, Purpose purpose) {
  const std::span parameters = op_->parameters;
  TRY(require_pointer(ACLNN_ERR_PARAM_NULLPTR, "arguments", arguments));
  if (count != parameters.size())
    return invalid("count is {}, but it takes {} arguments", count, parameters.size());
  arguments_ = arguments;

  // Views point into `axes_`, so that must not grow later.
  size_t views = 0;
  size_t axes = 0;
  for (size_t i = 0; i < count; ++i) {
    const bool omitted = purpose == Purpose::infer && is_omitted(i);
    TRY(require_fitting(parameters[i], given(i), omitted));
    if (parameters[i].holds_tensors()) views += given(i).count;
    for (size_t k = 0; given(i).arrays != nullptr && k < given(i).count; ++k)
      axes += std::min<size_t>(static_cast<uint32_t>(given(i).arrays[k].rank), kMaxRank);
  }
  firsts_.reserve(count + 1);
  views_.reserve(views);
  memories_.reserve(views);
  axes_.reserve(axes);

  firsts_.push_back(0);
  for (size_t i = 0; i < count; ++i) {
    Label label{parameters[i].name, parameters[i].is_list() ? 0 : -1};
    for (size_t k = 0; parameters[i].holds_tensors() && k < given(i).count; ++k, ++label.position) {
      if (is_omitted(i)) {
        add_open_output(guess_dtype(parameters[i].is_list() ? k : 0));
      } else {
        TRY(add_array(given(i).arrays[k], label, purpose));
      }
    }
    firsts_.push_back(views_.size());
  }
  return kOk;
}

Status Call::add_array(const openaclnnArray& array, Label label, Purpose purpose) {
  TRY(require_describable(array, label));
  const auto rank = static_cast<size_t>(array.rank);
  axes_.resize(axes_.size() + rank);
  const std::span axes = std::span(axes_).last(rank);
  lay_out(axes, {array.shape, rank}, array.strides);
  View& view = views_.emplace_back();
  view.axis_array = axes.data();
  view.rank = static_cast<uint8_t>(rank);
  view.offset = array.offset;
  view.dtype = array.dtype;
  Memory*& memory = memories_.emplace_back();
  Reach reach;
  if (measure(view, reach) != Flaw::none || (view.size == 0 && reach.lowest < 0))
    return explain_flaw(array, label);
  constexpr auto kFarthest = static_cast<int64_t>(kAddressLimit);
  if (view.lowest_byte < -kFarthest || view.end_byte > kFarthest)
    return invalid("{} reaches outside the address space", label);

  if (purpose == Purpose::run && array.buffer != nullptr) {
    return place_in_buffer(array.buffer, view, label, memory);
  }
  view.data = static_cast<std::byte*>(array.data);
  if (purpose == Purpose::run && !view.empty() && view.data == nullptr)
    return refuse_address(label, view);
  start_at_lowest(view);
  return purpose == Purpose::run && view.is_misplaced() ? refuse_address(label, view) : kOk;
}

// The type that a result has unless a rule says otherwise: that of the first input.
DType Call::guess_dtype(size_t member) const {
  const auto first = std::ranges::find_if(op_->parameters, &Declaration::holds_tensors);
  const auto position = static_cast<size_t>(first - op_->parameters.begin());
  const bool is_read = position + 1 < firsts_.size();
  return is_read && member < views(position).size() ? views(position)[member].dtype : ACL_FLOAT;
}

void Call::add_open_output(DType guess) {
  views_.push_back(make_view(nullptr, guess, kAxesOfOpenOutput, 0));
  memories_.push_back(nullptr);
}

void Call::for_each_array(FunctionRef<void(View&, const Declaration&, Memory*)> visit) {
  for (size_t i = 0; i < op_->parameters.size(); ++i) {
    for (size_t k = firsts_[i]; k < firsts_[i + 1]; ++k) {
      if (!views_[k].empty()) visit(views_[k], op_->parameters[i], memories_[k]);
    }
  }
}

Label Call::label(const View& view) const {
  const auto index = static_cast<size_t>(&view - views_.data());
  const auto position =
      static_cast<size_t>(std::ranges::upper_bound(firsts_, index) - firsts_.begin() - 1);
  const Declaration& parameter = op_->parameters[position];
  return {parameter.name,
          parameter.is_list() ? static_cast<int64_t>(index - firsts_[position]) : -1};
}

}  // namespace openaclnn::runner
