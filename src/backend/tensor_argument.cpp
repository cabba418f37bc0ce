#include "backend/tensor_argument.h"

#include <array>
#include <vector>

namespace openaclnn {
namespace {

// As torch-npu labels its tensors. The vendor's convolutions and poolings insist on it.
aclFormat format_by_rank(const View& view) {
  if (view.rank == 3) return ACL_FORMAT_NCL;
  if (view.rank == 4) return ACL_FORMAT_NCHW;
  return view.rank == 5 ? ACL_FORMAT_NCDHW : ACL_FORMAT_ND;
}

// Gives the vendor the plainest description of the same elements, in the forms that its own
// examples and frameworks use.
aclTensor* create_tensor(const RuntimeApi& api, const Operator& op, const View& view) {
  std::array<int64_t, kMaxRank> extents;
  std::array<int64_t, kMaxRank> strides;
  for (size_t i = 0; i < view.rank; ++i) {
    const Axis axis = view.axes()[i];
    // Along a stride of 0, clearing once is enough.
    const bool repeats = op.only_clears && axis.stride == 0 && !view.empty();
    extents[i] = repeats ? 1 : axis.extent;
    strides[i] = extents[i] == 1 ? 1 : axis.stride;
  }
  const aclFormat format = op.page != nullptr ? ACL_FORMAT_ND : format_by_rank(view);
  if (view.empty() || (view.contiguous && view.offset == 0)) {
    return api.aclCreateTensor(extents.data(), view.rank, view.dtype, nullptr, 0, format,
                               extents.data(), view.rank, view.data);
  }
  const int64_t stored = view.size != 0    ? view.end_byte / view.size
                         : view.contiguous ? view.offset + view.count
                                           : view.end_byte * 2;
  return api.aclCreateTensor(extents.data(), view.rank, view.dtype,
                             view.contiguous ? nullptr : strides.data(), view.offset, format,
                             &stored, 1, view.data);
}

}  // namespace

Status TensorArgument::describe(const RuntimeApi& api, const Operator& op,
                                const Declaration& parameter, std::span<const View> views) {
  const auto create = [&](const View& view) {
    return Owned<aclTensor>(create_tensor(api, op, view), api.aclDestroyTensor);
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
  list_ = {api.aclCreateTensorList(handles.data(), handles.size()), api.aclDestroyTensorList};
  TRY(require_created("aclCreateTensorList", handle()));
  // NOLINTNEXTLINE(bugprone-unused-return-value): the list owns them now.
  for (Owned<aclTensor>& member : members) static_cast<void>(member.release());
  return kOk;
}

}  // namespace openaclnn
