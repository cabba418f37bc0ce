// The exports for scalars, arrays and lists of scalars.
#include "abi/forward.h"
#include "core/scalar.h"

using namespace openaclnn;

namespace {

template <class Handle, class Item>
Handle* create_sequence(const char* function, Handle* (*RuntimeApi::*entry)(const Item*, uint64_t),
                        Kind kind, const Item* items, uint64_t size) noexcept {
  Handle* handle = forward_creation(function, entry, items, size);
  if (handle != nullptr)
    backend().note_values(kind, handle, std::as_bytes(std::span(items, items ? size : 0)));
  return handle;
}

template <class Handle>
aclnnStatus destroy(const char* function, aclnnStatus (*RuntimeApi::*entry)(const Handle*),
                    const Handle* handle) noexcept {
  return guarded(function, [&] {
    backend().forget_values(handle);
    return call_entry(backend().api().*entry, handle);
  });
}

}  // namespace

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  aclScalar* handle = forward_creation(__func__, &RuntimeApi::aclCreateScalar, value, dataType);
  if (handle != nullptr && value != nullptr) {
    const Scalar scalar(value, dataType);
    backend().note_values(Kind::scalar, handle, std::as_bytes(std::span(&scalar, 1)));
  }
  return handle;
}

aclnnStatus aclDestroyScalar(const aclScalar* scalar) {
  return destroy(__func__, &RuntimeApi::aclDestroyScalar, scalar);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return create_sequence(__func__, &RuntimeApi::aclCreateScalarList, Kind::scalar_list, value,
                         size);
}

aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return destroy(__func__, &RuntimeApi::aclDestroyScalarList, array);
}

aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return forward(__func__, &RuntimeApi::aclGetScalarListSize, scalarList, size);
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return create_sequence(__func__, &RuntimeApi::aclCreateIntArray, Kind::int_array, value, size);
}

aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  return destroy(__func__, &RuntimeApi::aclDestroyIntArray, array);
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return forward(__func__, &RuntimeApi::aclGetIntArraySize, array, size);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return create_sequence(__func__, &RuntimeApi::aclCreateFloatArray, Kind::float_array, value,
                         size);
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return destroy(__func__, &RuntimeApi::aclDestroyFloatArray, array);
}

aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return forward(__func__, &RuntimeApi::aclGetFloatArraySize, array, size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return create_sequence(__func__, &RuntimeApi::aclCreateBoolArray, Kind::bool_array, value, size);
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) {
  return destroy(__func__, &RuntimeApi::aclDestroyBoolArray, array);
}

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return forward(__func__, &RuntimeApi::aclGetBoolArraySize, array, size);
}
