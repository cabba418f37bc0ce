// The exports for tensors and lists, and for the operator library as a whole.
#include "abi/forward.h"

using namespace openaclnn;

aclnnStatus aclnnInit(const char* configPath) {
  return forward(__func__, &RuntimeApi::aclnnInit, configPath);
}

aclnnStatus aclnnFinalize() { return forward(__func__, &RuntimeApi::aclnnFinalize); }

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  return forward_creation(__func__, &RuntimeApi::aclCreateTensor, viewDims, viewDimsNum, dataType,
                          stride, offset, format, storageDims, storageDimsNum, tensorData);
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                          void* tensorData) {
  return forward(__func__, &RuntimeApi::aclInitTensor, tensor, viewDims, viewDimsNum, dataType,
                 stride, offset, format, storageDims, storageDimsNum, tensorData);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  return forward(__func__, &RuntimeApi::aclDestroyTensor, tensor);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return forward_creation(__func__, &RuntimeApi::aclCreateTensorList, value, size);
}

aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return forward(__func__, &RuntimeApi::aclDestroyTensorList, array);
}

aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return forward(__func__, &RuntimeApi::aclGetTensorListSize, tensorList, size);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return forward(__func__, &RuntimeApi::aclGetViewShape, tensor, viewDims, viewDimsNum);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims,
                               uint64_t* storageDimsNum) {
  return forward(__func__, &RuntimeApi::aclGetStorageShape, tensor, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue,
                              uint64_t* stridesNum) {
  return forward(__func__, &RuntimeApi::aclGetViewStrides, tensor, stridesValue, stridesNum);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return forward(__func__, &RuntimeApi::aclGetViewOffset, tensor, offset);
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return forward(__func__, &RuntimeApi::aclGetFormat, tensor, format);
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return forward(__func__, &RuntimeApi::aclGetDataType, tensor, dataType);
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return forward(__func__, &RuntimeApi::aclGetRawTensorAddr, tensor, addr);
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return forward(__func__, &RuntimeApi::aclSetRawTensorAddr, tensor, addr);
}
