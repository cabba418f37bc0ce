#include "cpu/runtime/values.h"

#include "cpu/runtime/descriptors.h"
#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

struct HeldScalar {
  static constexpr HandleKind kKind = HandleKind::scalar;

  Bytes bytes() const { return std::as_bytes(std::span(&value, 1)); }

  Scalar value;
};

using ScalarList = Sequence<const aclScalar*, HandleKind::scalar_list>;
using IntArray = Sequence<int64_t, HandleKind::int_array>;
using FloatArray = Sequence<float, HandleKind::float_array>;
// A caller in another language may pass any byte for true.
using BoolArray = Sequence<uint8_t, HandleKind::bool_array>;

template <class Object>
Status read(const void* handle, Label label, Bytes& values) {
  Object* object = nullptr;
  TRY(find_descriptor(handle, label, object));
  values = object->bytes();
  return kOk;
}

}  // namespace

Status read_values(Kind kind, const void* handle, Label label, Bytes& values) {
  if (kind == Kind::scalar) return read<HeldScalar>(handle, label, values);
  if (kind == Kind::scalar_list) return read<ScalarList>(handle, label, values);
  if (kind == Kind::int_array) return read<IntArray>(handle, label, values);
  if (kind == Kind::float_array) return read<FloatArray>(handle, label, values);
  return read<BoolArray>(handle, label, values);
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  const auto check = [&] {
    TRY(require_pointer("value", value));
    return Scalar::can_hold(dataType) ? kOk
                                      : bad_type("dataType is {}, which no scalar has", dataType);
  };
  if (!check().ok()) return nullptr;
  return static_cast<aclScalar*>(
      make_handle(std::make_unique<HeldScalar>(HeldScalar{{value, dataType}})));
}

aclnnStatus aclDestroyScalar(const aclScalar* scalar) {
  return destroy_descriptor<HeldScalar>(scalar, "scalar");
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return static_cast<aclScalarList*>(ScalarList::create(value, size));
}

aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return destroy_list<ScalarList, HeldScalar>(array);
}

aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return ScalarList::get_size(scalarList, "scalarList", size);
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return static_cast<aclIntArray*>(IntArray::create(value, size));
}

aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  return destroy_descriptor<IntArray>(array, "array");
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return IntArray::get_size(array, "array", size);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return static_cast<aclFloatArray*>(FloatArray::create(value, size));
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return destroy_descriptor<FloatArray>(array, "array");
}

aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return FloatArray::get_size(array, "array", size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return static_cast<aclBoolArray*>(
      BoolArray::create(reinterpret_cast<const uint8_t*>(value), size));
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) {
  return destroy_descriptor<BoolArray>(array, "array");
}

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return BoolArray::get_size(array, "array", size);
}

}  // namespace openaclnn::cpu
