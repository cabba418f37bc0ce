#include "npu/descriptors.h"

#include "core/allocation.h"
#include "core/descriptor.h"

namespace openaclnn::npu {
namespace {

// The answer of one of the getters that allocate.
class Dims {
 public:
  Status read(const char* name, decltype(&aclGetViewShape) getter, const aclTensor* tensor) {
    int64_t* values = nullptr;
    TRY(passed_on(name, getter(tensor, &values, &size_)));
    values_.reset(values);
    return kOk;
  }

  std::span<const int64_t> span() const { return {values_.get(), size_}; }

 private:
  std::unique_ptr<int64_t[]> values_;
  uint64_t size_ = 0;
};

}  // namespace

Status read_list(const Vendor& vendor, const aclTensorList* list, Members& members) {
  uint64_t size = 0;
  TRY(CALL_VENDOR(vendor, aclGetTensorListSize, list, &size));
  members.storage = allocate_array<const aclTensor*>(size);
  for (uint64_t i = 0; i < size; ++i) members.storage[i] = vendor.list_member(list, i);
  members.handles = {members.storage.get(), size};
  return kOk;
}

Status read_tensor(const Vendor& vendor, const aclTensor* tensor, Label label,
                   std::unique_ptr<Descriptor>& descriptor) {
  Dims extents;
  Dims strides;
  Dims storage;
  TRY(extents.read("aclGetViewShape", vendor.api.aclGetViewShape, tensor));
  TRY(strides.read("aclGetViewStrides", vendor.api.aclGetViewStrides, tensor));
  TRY(storage.read("aclGetStorageShape", vendor.api.aclGetStorageShape, tensor));
  Descriptor::Fields fields{};
  fields.extents = extents.span();
  fields.strides = strides.span().data();
  fields.storage = storage.span();
  TRY(CALL_VENDOR(vendor, aclGetViewOffset, tensor, &fields.offset));
  TRY(CALL_VENDOR(vendor, aclGetDataType, tensor, &fields.dtype));
  TRY(CALL_VENDOR(vendor, aclGetFormat, tensor, &fields.format));
  TRY(CALL_VENDOR(vendor, aclGetRawTensorAddr, tensor, &fields.data));

  const size_t rank = fields.extents.size();
  if (rank > kMaxRank || fields.storage.size() > kMaxRank) {
    return invalid("{} has {} view dims and {} storage dims, but may have {} of each at most",
                   label, rank, fields.storage.size(), kMaxRank);
  }
  if (strides.span().size() < rank) {
    return invalid("{} has {} strides, but needs {}", label, strides.span().size(), rank);
  }
  descriptor = Descriptor::make(fields);
  return kOk;
}

}  // namespace openaclnn::npu
