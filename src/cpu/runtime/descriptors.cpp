#include "cpu/runtime/descriptors.h"

#include <algorithm>
#include <array>
#include <functional>

#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

Status require_dims(const char* name, const int64_t* dims, uint64_t count) {
  if (count > kMaxRank) return invalid("{}Num is {}, but may be at most {}", name, count, kMaxRank);
  if (dims == nullptr && count > 0)
    return invalid("{} is NULL, but {}Num is {}", name, name, count);
  return kOk;
}

Status find_given(const aclTensor* handle, Tensor*& tensor) {
  TRY(require_pointer("tensor", handle));
  return find_descriptor(handle, {"tensor"}, tensor);
}

template <class Value, class Read>
Status get(const aclTensor* handle, const char* name, Value* result, Read read) {
  TRY(require_pointer(name, result));
  Tensor* tensor = nullptr;
  TRY(find_given(handle, tensor));
  *result = read(*tensor);
  return kOk;
}

// The array comes from new[], because the vendor's callers release it with delete[].
template <class Read, class Field>
Status get_array(const aclTensor* handle, const char* name, int64_t** values,
                 const char* count_name, uint64_t* count, Read read, Field field) {
  TRY(require_pointer(count_name, count));
  return get(handle, name, values, [&](const Tensor& tensor) {
    const auto items = read(tensor);
    auto* array = new int64_t[items.size()];
    std::ranges::transform(items, array, field);
    *count = items.size();
    return array;
  });
}

std::span<const Axis> axes_of(const Tensor& tensor) { return tensor.view().axes(); }

}  // namespace

Status dead_descriptor(Label label, HandleKind kind) {
  constexpr std::array kNames = {"tensor",    "tensor list", "scalar",    "scalar list",
                                 "int array", "float array", "bool array"};
  static_assert(kNames.size() == static_cast<size_t>(HandleKind::bool_array) + 1);
  return invalid("{} is not a live {}: {}", label, kNames[static_cast<size_t>(kind)], kDeadHandle);
}

[[gnu::flatten]] aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum,
                                            aclDataType dataType, const int64_t* stride,
                                            int64_t offset, aclFormat format,
                                            const int64_t* storageDims, uint64_t storageDimsNum,
                                            void* tensorData) {
  if (!require_dims("viewDims", viewDims, viewDimsNum).ok() ||
      !require_dims("storageDims", storageDims, storageDimsNum).ok()) {
    return nullptr;
  }
  const Descriptor::Fields fields{
      {viewDims, viewDimsNum},       stride,    offset, dataType, format,
      {storageDims, storageDimsNum}, tensorData};
  return static_cast<aclTensor*>(make_handle(Tensor::make(fields)));
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                          void* tensorData) {
  Tensor* found = nullptr;
  TRY(find_given(tensor, found));
  std::array<int64_t, kMaxRank> old_extents{};
  std::ranges::transform(axes_of(*found), old_extents.begin(), &Axis::extent);
  Descriptor::Fields fields{{old_extents.data(), found->view().rank},
                            nullptr,
                            offset,
                            dataType,
                            format,
                            found->storage(),
                            tensorData != nullptr ? tensorData : found->view().data};
  if (viewDims != nullptr && viewDimsNum > 0) {
    TRY(require_dims("viewDims", viewDims, viewDimsNum));
    fields.extents = {viewDims, viewDimsNum};
  }
  if (storageDims != nullptr && storageDimsNum > 0) {
    TRY(require_dims("storageDims", storageDims, storageDimsNum));
    fields.storage = {storageDims, storageDimsNum};
  }
  // `stride` has viewDimsNum entries, which are of no use for a kept shape of another rank.
  if (viewDimsNum == fields.extents.size()) fields.strides = stride;
  return replace_object(tensor, Tensor::make(fields)) ? kOk
                                                      : dead_descriptor({"tensor"}, Tensor::kKind);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  return destroy_descriptor<Tensor>(tensor, "tensor");
}

[[gnu::flatten]] aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return static_cast<aclTensorList*>(TensorList::create(value, size));
}

[[gnu::flatten]] aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return destroy_list<TensorList, Tensor>(array);
}

aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return TensorList::get_size(tensorList, "tensorList", size);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return get_array(tensor, "viewDims", viewDims, "viewDimsNum", viewDimsNum, axes_of,
                   &Axis::extent);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue,
                              uint64_t* stridesNum) {
  return get_array(tensor, "stridesValue", stridesValue, "stridesNum", stridesNum, axes_of,
                   &Axis::stride);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims,
                               uint64_t* storageDimsNum) {
  return get_array(tensor, "storageDims", storageDims, "storageDimsNum", storageDimsNum,
                   std::mem_fn(&Tensor::storage), std::identity());
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return get(tensor, "offset", offset, [](const Tensor& found) { return found.view().offset; });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return get(tensor, "format", format, [](const Tensor& found) {
    return is_known(found.format()) ? found.format() : ACL_FORMAT_UNDEFINED;
  });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return get(tensor, "dataType", dataType, [](const Tensor& found) {
    const DType dtype = found.view().dtype;
    return info(dtype).name != nullptr ? dtype : ACL_DT_UNDEFINED;
  });
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return get(tensor, "addr", addr, [](const Tensor& found) { return found.view().data; });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  Tensor* found = nullptr;
  TRY(find_given(tensor, found));
  found->set_data(addr);
  return kOk;
}

}  // namespace openaclnn::cpu
