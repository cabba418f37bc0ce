// The export of aclnn/weight_size.h.
#include "aclnn/weight_size.h"

#include "abi/forward.h"

using namespace openaclnn;

namespace {

Status count_tiled(std::span<const int64_t> shape, uint64_t& result) {
  constexpr uint64_t kTile = 16;
  if (shape.size() < 2 || std::ranges::min(shape) < 0)
    return invalid("tensorShape is {}, but needs at least two extents, and none negative", shape);
  uint64_t count = std::ranges::min(shape) == 0 ? 0 : 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const uint64_t unit = axis + 2 < shape.size() ? 1 : kTile;
    const uint64_t padded = (static_cast<uint64_t>(shape[axis]) + unit - 1) / unit * unit;
    if (__builtin_mul_overflow(count, padded, &count))
      return invalid("tensorShape is {}, whose element count overflows", shape);
  }
  result = count;
  return kOk;
}

}  // namespace

aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* tensorShape, aclDataType dataType,
                                             uint64_t* weightTensorSize) {
  const char* const name = __func__;
  return guarded(name, [&]() -> Status {
    if (void* vendors = backend().vendor_function(name)) {
      return reinterpret_cast<decltype(&aclnnCalculateMatmulWeightSizeV2)>(vendors)(
          tensorShape, dataType, weightTensorSize);
    }
    TRY(require_pointer("tensorShape", tensorShape));
    TRY(require_pointer("weightTensorSize", weightTensorSize));
    if (info(dataType).name == nullptr)
      return bad_type("dataType is {}, which is not a known type", static_cast<int32_t>(dataType));
    Bytes shape;
    TRY(backend().read_values(Kind::int_array, tensorShape, {"tensorShape"}, shape));
    return count_tiled(
        {reinterpret_cast<const int64_t*>(shape.data()), shape.size() / sizeof(int64_t)},
        *weightTensorSize);
  });
}
