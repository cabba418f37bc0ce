#include "support/values.h"

#include <memory>
#include <optional>
#include <string>

#include "aclnn/weight_size.h"
#include "model/extremes.h"
#include "openaclnn/openaclnn.h"
#include "support/lists.h"

namespace fuzz {
namespace {

using model::Choices;

// The functions of one kind of array.
template <typename Array, typename Item>
struct ArrayKind {
  const char* noun;
  Array* (*create)(const Item*, uint64_t);
  aclnnStatus (*get_size)(const Array*, uint64_t*);
  aclnnStatus (*destroy)(const Array*);

  void take_step(Pool<Array*, uint64_t>& pool, Choices& choices) const {
    const uint64_t action = choices.below(3);
    if (action == 2) return destroy_one(pool, pool.pick(choices).handle);
    if (action == 1) {
      const auto array = pool.pick(choices);
      return read_size(std::string("aclGet") + noun + "Size", get_size, array,
                       array.object == nullptr ? 0 : *array.object, choices);
    }
    const std::string name = std::string("aclCreate") + noun;
    if (create_oddly(name, create, pool, choices)) return;
    const uint64_t size = choices.below(40);
    pool.add(create(std::make_unique<Item[]>(size).get(), size), size);
  }

  void destroy_one(Pool<Array*, uint64_t>& pool, Array* handle) const {
    Refusals()
        .when(pool.find(handle).is_bad(), ACLNN_ERR_PARAM_INVALID)
        .require(std::string("aclDestroy") + noun, destroy(handle));
    pool.kill(handle);
  }

  void destroy_all(Pool<Array*, uint64_t>& pool) const {
    for (const auto& array : pool.live()) destroy_one(pool, array.handle);
  }
};

constexpr ArrayKind<aclIntArray, int64_t> kInts = {"IntArray", aclCreateIntArray,
                                                   aclGetIntArraySize, aclDestroyIntArray};
constexpr ArrayKind<aclFloatArray, float> kFloats = {"FloatArray", aclCreateFloatArray,
                                                     aclGetFloatArraySize, aclDestroyFloatArray};
constexpr ArrayKind<aclBoolArray, bool> kBools = {"BoolArray", aclCreateBoolArray,
                                                  aclGetBoolArraySize, aclDestroyBoolArray};

// The last two extents are rounded up to whole tiles.
std::optional<uint64_t> size_of_weight(const model::Dims& shape) {
  if (shape.size() < 2 || std::ranges::min(shape) < 0) return std::nullopt;
  model::Wide size = std::ranges::min(shape) > 0 ? 1 : 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const model::Wide unit = axis + 2 < shape.size() ? 1 : 16;
    size *= (shape[axis] + unit - 1) / unit * unit;
    if (size > UINT64_MAX) return std::nullopt;
  }
  return static_cast<uint64_t>(size);
}

void measure_weight(Choices& choices) {
  const model::Dims shape = choose_integers(choices, choices.below(5));
  const aclDataType dtype = choose_dtype(choices);
  aclIntArray* const array = aclCreateIntArray(shape.data(), shape.size());
  const uint64_t fault = choices.below(16);
  if (fault == 15) aclDestroyIntArray(array);
  const std::optional<uint64_t> expected = size_of_weight(shape);
  uint64_t size = 0;
  const Refusals refusals =
      Refusals()
          .when(fault == 13 || fault == 14, ACLNN_ERR_PARAM_NULLPTR)
          .when(fault == 15 || !expected || model::facts(dtype).type == ACL_DT_UNDEFINED,
                ACLNN_ERR_PARAM_INVALID);
  if (CHECKED_CALL(refusals, aclnnCalculateMatmulWeightSizeV2, fault == 13 ? nullptr : array, dtype,
                   fault == 14 ? nullptr : &size)) {
    model::require(size == expected, "a weight takes whole tiles");
  } else {
    model::require(openaclnnGetLastErrorKind() != OPENACLNN_ERROR_NONE, "a failure has a kind");
  }
  if (fault != 15) aclDestroyIntArray(array);
}

}  // namespace

void Values::take_step(Choices& choices) {
  switch (choices.below(10)) {
    case 0:
    case 1:
      return create_scalar(choices);
    case 2:
      return destroy_scalar(scalars_.pick(choices).handle);
    case 3:
      return create_list(choices);
    case 4: {
      const auto list = lists_.pick(choices);
      return read_size("aclGetScalarListSize", aclGetScalarListSize, list,
                       list.object == nullptr ? 0 : list.object->size(), choices);
    }
    case 5:
      return destroy_list(lists_.pick(choices).handle);
    case 6:
      return kInts.take_step(int_arrays_, choices);
    case 7:
      return kFloats.take_step(float_arrays_, choices);
    case 8:
      return measure_weight(choices);
    default:
      return kBools.take_step(bool_arrays_, choices);
  }
}

void Values::destroy_all() {
  for (const auto& list : lists_.live()) destroy_list(list.handle);
  for (const auto& scalar : scalars_.live()) destroy_scalar(scalar.handle);
  kInts.destroy_all(int_arrays_);
  kFloats.destroy_all(float_arrays_);
  kBools.destroy_all(bool_arrays_);
}

void Values::create_scalar(Choices& choices) {
  const aclDataType dtype = choose_dtype(choices);
  // Of the exact size, so that AddressSanitizer sees a longer read.
  std::vector<uint8_t> value(static_cast<size_t>(model::size_of(dtype)), choices.any<uint8_t>());
  const bool is_null = choices.one_in(16);
  aclScalar* handle = aclCreateScalar(is_null ? nullptr : value.data(), dtype);
  model::require_status("aclCreateScalar", handle == nullptr,
                        is_null || !model::can_be_scalar(dtype));
  if (handle != nullptr) scalars_.add(handle, dtype);
}

void Values::destroy_scalar(aclScalar* handle) {
  CHECKED_CALL(Refusals().when(scalars_.find(handle).is_bad(), ACLNN_ERR_PARAM_INVALID),
               aclDestroyScalar, handle);
  scalars_.kill(handle);
}

void Values::create_list(Choices& choices) {
  create_any_list("aclCreateScalarList", aclCreateScalarList, lists_, scalars_, choices);
}

void Values::destroy_list(aclScalarList* handle) {
  destroy_with_members("aclDestroyScalarList", aclDestroyScalarList, handle, lists_, scalars_);
}

}  // namespace fuzz
