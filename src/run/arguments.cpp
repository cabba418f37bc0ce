#include "run/arguments.h"

#include <array>
#include <cmath>

#include "backend/entry.h"
#include "core/allocation.h"
#include "cpu/engine/float_mode.h"

namespace openaclnn::runner {
namespace {

Status read_scalar(const openaclnnNumber& number, Label label, Scalar& scalar) {
  const bool truth = number.integer != 0;
  const std::array parts = {number.real, number.imaginary};
  switch (number.kind) {
    case OPENACLNN_NUMBER_INTEGER:
      scalar = {&number.integer, ACL_INT64};
      return kOk;
    case OPENACLNN_NUMBER_UNSIGNED:
      scalar = {&number.integer, number.integer < 0 ? ACL_UINT64 : ACL_INT64};
      return kOk;
    case OPENACLNN_NUMBER_BOOL:
      scalar = {&truth, ACL_BOOL};
      return kOk;
    case OPENACLNN_NUMBER_REAL:
      scalar = {&number.real, ACL_DOUBLE};
      return kOk;
    case OPENACLNN_NUMBER_COMPLEX:
      scalar = {parts.data(), ACL_COMPLEX128};
      return kOk;
    default:
      return invalid("{} is a number of kind {}, which is unknown", label, int32_t{number.kind});
  }
}

// `bits` are those of its C type, as in a Declaration.
Status read_integer(const openaclnnNumber& number, Label label, int bits, Argument& value) {
  Scalar scalar;
  TRY(read_scalar(number, label, scalar));
  if (scalar.type_class() > TypeClass::integer)
    return bad_type("{} has dtype {}, but must be an integer", label, scalar.dtype());
  const DType type = bits == 1    ? ACL_BOOL
                     : bits == 8  ? ACL_INT8
                     : bits == 32 ? ACL_INT32
                                  : ACL_INT64;
  if (!scalar.fits(type)) return invalid("{} is {}, which does not fit {}", label, scalar, type);
  value = scalar.to_int64();
  return kOk;
}

Status read_real(const openaclnnNumber& number, Label label, int bits, Argument& value) {
  Scalar scalar;
  TRY(read_scalar(number, label, scalar));
  if (!scalar.is_real()) return bad_type("{} is complex, but must be real", label);
  if (bits == 32 && std::isinf(scalar.to_float()) && !std::isinf(scalar.to_double()))
    return invalid("{} is {}, which does not fit FLOAT", label, scalar);
  value = bits == 32 ? Argument(scalar.to_float()) : Argument(scalar.to_double());
  return kOk;
}

}  // namespace

Arguments::Arguments(const Backend& machine, const Operator& op, std::pmr::memory_resource* arena)
    : machine_(&machine), op_(&op), values_(arena), tensors_(arena), owned_(arena) {
  values_.reserve(op.parameters.size());
  tensors_.reserve(
      static_cast<size_t>(std::ranges::count_if(op.parameters, &Declaration::holds_tensors)));
}

Arguments::~Arguments() {
  const RuntimeApi& api = machine_->api();
  for (const auto [kind, handle] : owned_) {
    machine_->forget_values(handle);
    const Argument held = handle;
    if (kind == Kind::scalar) api.aclDestroyScalar(held.as<aclScalar*>());
    if (kind == Kind::scalar_list) api.aclDestroyScalarList(held.as<aclScalarList*>());
    if (kind == Kind::int_array) api.aclDestroyIntArray(held.as<aclIntArray*>());
    if (kind == Kind::float_array) api.aclDestroyFloatArray(held.as<aclFloatArray*>());
    if (kind == Kind::bool_array) api.aclDestroyBoolArray(held.as<aclBoolArray*>());
  }
}

Status Arguments::add_tensors(Views views) {
  TensorArgument& described = tensors_.emplace_back();
  TRY(described.describe(machine_->api(), *op_, next(), views));
  values_.emplace_back(described.handle());
  return kOk;
}

Status Arguments::add_numbers(std::span<const openaclnnNumber> numbers) {
  const cpu::DefaultFloatMode mode;
  const Declaration& parameter = next();
  const RuntimeApi& api = machine_->api();
  if (!parameter.is_pointer()) {
    const auto read = parameter.kind == Kind::integer ? read_integer : read_real;
    return read(numbers[0], {parameter.name}, parameter.bits, values_.emplace_back());
  }
  // So that owning a new descriptor cannot fail.
  owned_.reserve(owned_.size() + 1 + (parameter.kind == Kind::scalar_list ? numbers.size() : 0));
  if (parameter.kind == Kind::scalar) TRY(make_scalar(numbers[0], {parameter.name}));
  if (parameter.kind == Kind::scalar_list) TRY(make_scalar_list(numbers));
  if (parameter.kind == Kind::int_array) TRY(make_array(numbers, api.aclCreateIntArray));
  if (parameter.kind == Kind::float_array) TRY(make_array(numbers, api.aclCreateFloatArray));
  if (parameter.kind == Kind::bool_array) TRY(make_array(numbers, api.aclCreateBoolArray));
  values_.emplace_back(owned_.back().handle);
  return kOk;
}

Status Arguments::own(Kind kind, const void* handle, Bytes content) {
  TRY(require_created("function that makes a descriptor", handle));
  owned_.push_back({kind, handle});
  machine_->note_values(kind, handle, content);
  return kOk;
}

Status Arguments::make_scalar(const openaclnnNumber& number, Label label) {
  Scalar scalar;
  TRY(read_scalar(number, label, scalar));
  const auto create = machine_->api().aclCreateScalar;
  if (create == nullptr) return missing_entry();
  alignas(8) auto bytes = scalar.bytes();
  return own(Kind::scalar, create(bytes.data(), scalar.dtype()),
             std::as_bytes(std::span(&scalar, 1)));
}

Status Arguments::make_scalar_list(std::span<const openaclnnNumber> numbers) {
  const auto create = machine_->api().aclCreateScalarList;
  if (create == nullptr) return missing_entry();
  const auto first = std::ssize(owned_);
  InlineArray<const aclScalar*, 8> members(numbers.size());
  for (Label label{next().name, 0}; const openaclnnNumber& number : numbers) {
    TRY(make_scalar(number, label));
    members.span()[static_cast<size_t>(label.position++)] =
        static_cast<const aclScalar*>(owned_.back().handle);
  }
  TRY(own(Kind::scalar_list, create(members.span().data(), numbers.size()),
          std::as_bytes(members.span())));
  owned_.erase(owned_.begin() + first, owned_.end() - 1);  // The list owns them now.
  return kOk;
}

template <class Item, class Handle>
Status Arguments::make_array(std::span<const openaclnnNumber> numbers,
                             Handle* (*create)(const Item*, uint64_t)) {
  if (create == nullptr) return missing_entry();
  constexpr auto kRead = std::floating_point<Item> ? read_real : read_integer;
  constexpr int kBits = std::same_as<Item, bool> ? 1 : 8 * sizeof(Item);
  InlineArray<Item, 8> items(numbers.size());
  for (Label label{next().name, 0}; const openaclnnNumber& number : numbers) {
    Argument value{};
    TRY(kRead(number, label, kBits, value));
    items.span()[static_cast<size_t>(label.position++)] = value.as<Item>();
  }
  return own(next().kind, create(items.span().data(), numbers.size()), std::as_bytes(items.span()));
}

}  // namespace openaclnn::runner
