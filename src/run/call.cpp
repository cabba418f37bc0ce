#include "run/call.h"

#include <algorithm>

#include "backend/addresses.h"
#include "backend/staging.h"
#include "core/allocation.h"
#include "core/descriptor.h"
#include "core/measure.h"

namespace openaclnn::runner {
namespace {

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
  if (given.count > 1 && !fits_in_memory(given.count, sizeof(View)))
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

Status Call::read(const openaclnnArgument* arguments, uint64_t count, Purpose purpose) {
  const std::span parameters = op_->parameters;
  TRY(require_pointer("arguments", arguments));
  if (count != parameters.size())
    return invalid("count is {}, but it takes {} arguments", count, parameters.size());
  arguments_ = arguments;

  firsts_ = allocate<size_t>(count + 1);
  firsts_[0] = 0;
  for (size_t i = 0; i < count; ++i) {
    const bool omitted = purpose == Purpose::infer && is_omitted(i);
    TRY(require_fitting(parameters[i], given(i), omitted));
    firsts_[i + 1] = firsts_[i] + (parameters[i].holds_tensors() ? given(i).count : 0);
  }
  views_ = allocate<View>(firsts_[count]);
  memories_ = allocate<Memory*>(firsts_[count]);

  for (size_t i = 0; i < count; ++i) {
    Label label{parameters[i].name, parameters[i].is_list() ? 0 : -1};
    for (size_t k = 0, index = firsts_[i]; index < firsts_[i + 1]; ++k, ++index, ++label.position) {
      if (is_omitted(i)) {
        views_[index] = make_view(nullptr, guess_dtype(i, k), kAxesOfOpenOutput, 0);
        memories_[index] = nullptr;
      } else {
        TRY(read_array(given(i).arrays[k], label, purpose, index));
      }
    }
  }
  return kOk;
}

Status Call::replace(size_t position, const openaclnnArray& array) {
  return read_array(array, {op_->parameters[position].name}, Purpose::run, firsts_[position]);
}

Status Call::read_array(const openaclnnArray& array, Label label, Purpose purpose, size_t index) {
  TRY(require_describable(array, label));
  const auto rank = static_cast<size_t>(array.rank);
  const std::span axes(allocate<Axis>(rank), rank);
  lay_out(axes, {array.shape, rank}, array.strides);
  View& view = views_[index] = {};
  view.axis_array = axes.data();
  view.rank = static_cast<uint8_t>(rank);
  view.offset = array.offset;
  view.dtype = array.dtype;
  Memory*& memory = memories_[index] = nullptr;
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
DType Call::guess_dtype(size_t position, size_t member) const {
  const auto found = std::ranges::find_if(op_->parameters, &Declaration::holds_tensors);
  const auto first = static_cast<size_t>(found - op_->parameters.begin());
  return first < position && member < views(first).size() ? views(first)[member].dtype : ACL_FLOAT;
}

void Call::for_each_array(FunctionRef<void(View&, const Declaration&, Memory*)> visit) {
  for (size_t i = 0; i < op_->parameters.size(); ++i) {
    for (size_t k = firsts_[i]; k < firsts_[i + 1]; ++k) {
      if (!views_[k].empty()) visit(views_[k], op_->parameters[i], memories_[k]);
    }
  }
}

Label Call::label(const View& view) const {
  const auto index = static_cast<size_t>(&view - views_);
  const auto position = static_cast<size_t>(
      std::upper_bound(firsts_, firsts_ + op_->parameters.size(), index) - firsts_ - 1);
  const Declaration& parameter = op_->parameters[position];
  return {parameter.name,
          parameter.is_list() ? static_cast<int64_t>(index - firsts_[position]) : -1};
}

}  // namespace openaclnn::runner
