// libnnopbase.so: scalars, arrays and lists of scalars. As with the vendor's, nothing reads back
// their values, so they are not even kept.
#include <aclnn/acl_meta.h>

#include <vector>

#include "ledger.h"

using namespace standin;

namespace {

struct Values {
  uint64_t size;
  std::vector<const aclScalar*> members = {};
};

template <class Handle>
Handle* create(const char* function, Values values) {
  if (injected_failure(function) != 0) return nullptr;
  auto* made = new Values(std::move(values));
  remember(Kind::values, made);
  return reinterpret_cast<Handle*>(made);
}

// Members go without passing through the public name.
aclnnStatus destroy(const void* handle) {
  if (handle == nullptr) return OK;
  forget(Kind::values, handle);
  const auto* values = static_cast<const Values*>(handle);
  for (const aclScalar* member : values->members) destroy(member);
  delete values;
  return OK;
}

aclnnStatus get_size(const void* handle, uint64_t* size) {
  STANDIN_ENTER(handle && size, ACLNN_ERR_PARAM_NULLPTR);
  if (!is_live(Kind::values, handle)) crash("use of a dead or foreign array");
  *size = static_cast<const Values*>(handle)->size;
  return OK;
}

}  // namespace

aclScalar* aclCreateScalar(void* value, aclDataType /*dataType*/) {
  return value != nullptr ? create<aclScalar>(__func__, {1}) : nullptr;
}

aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroy(scalar); }

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  if (value == nullptr) size = 0;
  return create<aclScalarList>(__func__, {size, {value, value + size}});
}

aclnnStatus aclDestroyScalarList(const aclScalarList* array) { return destroy(array); }

aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return get_size(scalarList, size);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define STANDIN_ARRAY(Name, Item)                                                 \
  acl##Name* aclCreate##Name(const Item* value, uint64_t size) {                  \
    return create<acl##Name>(__func__, {value != nullptr ? size : 0});            \
  }                                                                               \
  aclnnStatus aclDestroy##Name(const acl##Name* array) { return destroy(array); } \
  aclnnStatus aclGet##Name##Size(const acl##Name* array, uint64_t* size) {        \
    return get_size(array, size);                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

STANDIN_ARRAY(IntArray, int64_t)
STANDIN_ARRAY(FloatArray, float)
STANDIN_ARRAY(BoolArray, bool)
