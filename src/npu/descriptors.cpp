#include "npu/descriptors.h"

#include <array>
#include <vector>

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

// Gives the vendor the plainest description of the same elements, in the forms that its own
// examples and frameworks use.
aclTensor* create_tensor(const Vendor& vendor, const Parameter& parameter, const View& view) {
  std::array<int64_t, kMaxRank> extents{};
  std::array<int64_t, kMaxRank> strides{};
  for (size_t i = 0; i < view.rank; ++i) {
    const Axis axis = view.axes()[i];
    // Only Zero writes along a stride of 0, and once is enough.
    const bool repeats = parameter.is_written() && axis.stride == 0 && !view.empty();
    extents[i] = repeats ? 1 : axis.extent;
    strides[i] = extents[i] == 1 ? 1 : axis.stride;
  }
  if (view.empty() || (view.contiguous && view.offset == 0)) {
    return vendor.api.aclCreateTensor(extents.data(), view.rank, view.dtype, nullptr, 0,
                                      ACL_FORMAT_ND, extents.data(), view.rank, view.data);
  }
  const int64_t stored = view.size != 0 ? view.end_byte / view.size : view.offset + view.count;
  return vendor.api.aclCreateTensor(extents.data(), view.rank, view.dtype,
                                    view.contiguous ? nullptr : strides.data(), view.offset,
                                    ACL_FORMAT_ND, &stored, 1, view.data);
}

Status require_created(const char* function, const void* handle) {
  return handle != nullptr ? kOk : fail(ACLNN_ERR_INNER, "the vendor's {} returned NULL", function);
}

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

Status VendorArgument::describe(const Vendor& vendor, const Parameter& parameter,
                                std::span<const View> views) {
  const auto create = [&](const View& view) {
    return Owned<aclTensor>(create_tensor(vendor, parameter, view), vendor.api.aclDestroyTensor);
  };
  if (!parameter.is_list()) {
    tensor_ = create(views.front());
    return require_created("aclCreateTensor", handle());
  }
  std::vector<Owned<aclTensor>> members;
  std::vector<const aclTensor*> handles;
  members.reserve(views.size());
  handles.reserve(views.size());
  for (const View& view : views) {
    handles.push_back(members.emplace_back(create(view)).get());
    TRY(require_created("aclCreateTensor", handles.back()));
  }
  list_ = {vendor.api.aclCreateTensorList(handles.data(), handles.size()),
           vendor.api.aclDestroyTensorList};
  TRY(require_created("aclCreateTensorList", handle()));
  // NOLINTNEXTLINE(bugprone-unused-return-value): the list owns them now.
  for (Owned<aclTensor>& member : members) static_cast<void>(member.release());
  return kOk;
}

}  // namespace openaclnn::npu
