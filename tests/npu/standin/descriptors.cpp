// libnnopbase.so: descriptors.
#include "descriptors.h"

#include <acl/acl.h>
#include <aclnn/aclnn_base.h>

#include <algorithm>

#include "ledger.h"

using namespace standin;

namespace {

void describe(aclTensor& tensor, const int64_t* dims, uint64_t rank, aclDataType dtype,
              const int64_t* strides, int64_t offset, aclFormat format, const int64_t* storage_dims,
              uint64_t storage_rank, void* data) {
  if (dims != nullptr && rank > 0) tensor.dims.assign(dims, dims + rank);
  if (storage_dims != nullptr && storage_rank > 0) {
    tensor.storage_dims.assign(storage_dims, storage_dims + storage_rank);
  }
  if (strides != nullptr && rank > 0) {
    tensor.strides.assign(strides, strides + rank);
  } else {
    tensor.strides.resize(tensor.dims.size());
    uint64_t stride = 1;
    for (size_t axis = tensor.dims.size(); axis-- > 0; stride *= tensor.dims[axis]) {
      tensor.strides[axis] = static_cast<int64_t>(stride);
    }
  }
  tensor.offset = offset;
  tensor.dtype = dtype;
  tensor.format = format;
  if (data != nullptr) tensor.data = data;
}

aclnnStatus hand_out(const std::vector<int64_t>& values, int64_t** array, uint64_t* size) {
  *array = new int64_t[values.size()];
  *size = values.size();
  std::ranges::copy(values, *array);
  return OK;
}

// Calls public names while the library is being loaded, which re-enters whoever exports them.
[[gnu::constructor]] void start_up() {
  aclrtRunMode mode{};
  const aclError status = aclrtGetRunMode(&mode);
  const aclTensor* probe =
      aclCreateTensor(nullptr, 0, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr);
  if (status == ACL_SUCCESS && is_live(Kind::tensor, probe)) count(&Activity::start_ups);
  aclDestroyTensor(probe);
}

}  // namespace

aclTensor& standin::live(const aclTensor* tensor) {
  if (!is_live(Kind::tensor, tensor)) crash("use of a dead or foreign tensor");
  return *const_cast<aclTensor*>(tensor);
}

const aclTensorList& standin::live(const aclTensorList* list) {
  if (!is_live(Kind::list, list)) crash("use of a dead or foreign list");
  return *list;
}

const aclTensor* aclTensorList::operator[](uint64_t index) const {
  return index < live(this).members.size() ? members[index] : nullptr;
}

aclnnStatus aclnnInit(const char* /*configPath*/) { return injected_failure(__func__); }

aclnnStatus aclnnFinalize() { return injected_failure(__func__); }

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  if (injected_failure(__func__) != 0 || (viewDims == nullptr && viewDimsNum > 0) ||
      (storageDims == nullptr && storageDimsNum > 0)) {
    return nullptr;
  }
  auto* tensor = new aclTensor;
  describe(*tensor, viewDims, viewDimsNum, dataType, stride, offset, format, storageDims,
           storageDimsNum, tensorData);
  remember(Kind::tensor, tensor);
  return tensor;
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                          void* tensorData) {
  STANDIN_ENTER(tensor, ACLNN_ERR_PARAM_NULLPTR);
  describe(live(tensor), viewDims, viewDimsNum, dataType, stride, offset, format, storageDims,
           storageDimsNum, tensorData);
  return OK;
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  if (tensor != nullptr) forget(Kind::tensor, tensor);
  delete tensor;
  return OK;
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  if (injected_failure(__func__) != 0) return nullptr;
  auto* list = new aclTensorList;
  if (value != nullptr) list->members.assign(value, value + size);
  remember(Kind::list, list);
  return list;
}

aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  if (array == nullptr) return OK;
  forget(Kind::list, array);
  for (const aclTensor* member : array->members) aclDestroyTensor(member);
  delete array;
  return OK;
}

aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  STANDIN_ENTER(tensorList && size, ACLNN_ERR_PARAM_NULLPTR);
  *size = live(tensorList).members.size();
  return OK;
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  STANDIN_ENTER(tensor && viewDims && viewDimsNum, ACLNN_ERR_PARAM_NULLPTR);
  return hand_out(live(tensor).dims, viewDims, viewDimsNum);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims,
                               uint64_t* storageDimsNum) {
  STANDIN_ENTER(tensor && storageDims && storageDimsNum, ACLNN_ERR_PARAM_NULLPTR);
  return hand_out(live(tensor).storage_dims, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue,
                              uint64_t* stridesNum) {
  STANDIN_ENTER(tensor && stridesValue && stridesNum, ACLNN_ERR_PARAM_NULLPTR);
  return hand_out(live(tensor).strides, stridesValue, stridesNum);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  STANDIN_ENTER(tensor && offset, ACLNN_ERR_PARAM_NULLPTR);
  *offset = live(tensor).offset;
  return OK;
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  STANDIN_ENTER(tensor && format, ACLNN_ERR_PARAM_NULLPTR);
  *format = live(tensor).format;
  return OK;
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  STANDIN_ENTER(tensor && dataType, ACLNN_ERR_PARAM_NULLPTR);
  *dataType = live(tensor).dtype;
  return OK;
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  STANDIN_ENTER(tensor && addr, ACLNN_ERR_PARAM_NULLPTR);
  *addr = live(tensor).data;
  return OK;
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  STANDIN_ENTER(tensor, ACLNN_ERR_PARAM_NULLPTR);
  live(tensor).data = addr;
  return OK;
}
