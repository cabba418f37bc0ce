// Creates, changes and destroys descriptors with any arguments, and reads them back.

#include "support/descriptors.h"

#include <algorithm>
#include <memory>

#include "model/extremes.h"
#include "model/refusals.h"
#include "openaclnn/openaclnn.h"
#include "support/lists.h"
#include "support/target.h"
#include "support/values.h"

namespace fuzz {
namespace {

using model::Choices;
using model::Dims;
using model::require;
using model::Tensor;

constexpr uint64_t kMaxRank = OPENACLNN_MAX_RANK;
constexpr int kMostSteps = 32;

// An array argument. A count that must be refused comes with no values to read.
struct Array {
  Dims values;
  uint64_t count;
  bool is_null;

  const int64_t* pointer() const {
    static const int64_t kNothing = 0;
    return is_null ? nullptr : values.empty() ? &kNothing + 1 : values.data();
  }
  bool is_given() const { return !is_null && count > 0; }
};

Array choose_array(Choices& choices, uint64_t count) {
  const bool is_null = choices.one_in(8);
  return {choose_integers(choices, is_null || count > kMaxRank ? 0 : count), count, is_null};
}

uint64_t choose_count(Choices& choices) {
  if (choices.one_in(16)) return static_cast<uint64_t>(choose_integer(choices));
  return choices.below(choices.one_in(4) ? kMaxRank + 2 : 5);
}

// The nine arguments of aclCreateTensor.
struct Description {
  explicit Description(Choices& choices)
      : shape(choose_array(choices, choose_count(choices))),
        storage(choose_array(choices, choose_count(choices))),
        dtype(choose_dtype(choices)),
        format(choose_format(choices)),
        offset(choose_integer(choices)),
        data(reinterpret_cast<void*>(choices.one_in(2) ? choose_integer(choices) : 0)) {}

  void apply_to(Tensor& tensor, const Array& strides) const {
    if (shape.is_given()) tensor.shape = shape.values;
    if (storage.is_given()) tensor.storage = storage.values;
    if (data != nullptr) tensor.data = reinterpret_cast<uintptr_t>(data);
    // Strides of another rank are of no use to a shape that is kept.
    const bool has_strides = !strides.is_null && strides.count == tensor.shape.size();
    tensor.strides = has_strides ? strides.values : model::row_major(tensor.shape);
    tensor.dtype = dtype;
    tensor.format = format;
    tensor.offset = offset;
  }

  Array shape;
  Array storage;
  aclDataType dtype;
  aclFormat format;
  int64_t offset;
  void* data;
};

void create(Descriptors& descriptors, Choices& choices) {
  const Description d(choices);
  const Array strides = choose_array(choices, d.shape.count);
  const auto is_bad = [](const Array& a) { return a.count > (a.is_null ? 0 : kMaxRank); };
  aclTensor* handle =
      aclCreateTensor(d.shape.pointer(), d.shape.count, d.dtype, strides.pointer(), d.offset,
                      d.format, d.storage.pointer(), d.storage.count, d.data);
  model::require_status("aclCreateTensor", handle == nullptr, is_bad(d.shape) || is_bad(d.storage));
  if (handle != nullptr) d.apply_to(*descriptors.tensors.add(handle, {}).object, strides);
}

void describe_anew(Descriptors& descriptors, Choices& choices) {
  const auto tensor = descriptors.tensors.pick(choices);
  const Description d(choices);
  const Array strides = choose_array(choices, d.shape.count);
  const auto is_bad = [](const Array& a) { return !a.is_null && a.count > kMaxRank; };
  Refusals refusals;
  refusals.when(tensor.is_null(), ACLNN_ERR_PARAM_NULLPTR)
      .when(tensor.is_bad() || is_bad(d.shape) || is_bad(d.storage), ACLNN_ERR_PARAM_INVALID);
  if (CHECKED_CALL(refusals, aclInitTensor, tensor.handle, d.shape.pointer(), d.shape.count,
                   d.dtype, strides.pointer(), d.offset, d.format, d.storage.pointer(),
                   d.storage.count, d.data)) {
    d.apply_to(*tensor.object, strides);
  }
}

// Reads one tensor, live or not, through every getter. Any output argument may be NULL.
class Reader {
 public:
  Reader(Pick<aclTensor*, Tensor> tensor, Choices& choices) : tensor_(tensor), choices_(choices) {}

  void read_all() {
    const Tensor expected = tensor_.object == nullptr ? Tensor{} : *tensor_.object;
    read_new_array("aclGetViewShape", aclGetViewShape, expected.shape);
    read_new_array("aclGetViewStrides", aclGetViewStrides, expected.strides);
    read_new_array("aclGetStorageShape", aclGetStorageShape, expected.storage);
    read_into_buffer("openaclnnGetViewShape", openaclnnGetViewShape, expected.shape);
    read_into_buffer("openaclnnGetViewStrides", openaclnnGetViewStrides, expected.strides);
    read_into_buffer("openaclnnGetStorageShape", openaclnnGetStorageShape, expected.storage);
    read_value("aclGetViewOffset", aclGetViewOffset, expected.offset);
    read_value("aclGetDataType", aclGetDataType, model::facts(expected.dtype).type);
    read_value("aclGetFormat", aclGetFormat, known(expected.format));
    read_value("aclGetRawTensorAddr", aclGetRawTensorAddr, reinterpret_cast<void*>(expected.data));
  }

 private:
  static aclFormat known(aclFormat format) {
    constexpr int kFormats[] = {0,  1,  2,  3,  4,  12, 16, 27, 29, 30,
                                32, 33, 35, 47, 50, 51, 52, 53, 54};
    return std::ranges::count(kFormats, format) == 1 ? format : ACL_FORMAT_UNDEFINED;
  }

  template <typename T>
  T* or_null(T* pointer) {
    return choices_.one_in(16) ? nullptr : pointer;
  }

  Refusals refusals(bool null_output) const {
    return Refusals()
        .when(tensor_.is_null() || null_output, ACLNN_ERR_PARAM_NULLPTR)
        .when(tensor_.is_bad(), ACLNN_ERR_PARAM_INVALID);
  }

  template <typename T>
  void read_value(const char* name, aclnnStatus (*get)(const aclTensor*, T*), T expected) {
    T value{};
    T* output = or_null(&value);
    const bool done = refusals(output == nullptr).require(name, get(tensor_.handle, output));
    require(value == (done ? expected : T{}), std::string(name) + " gives what was set");
  }

  void read_new_array(const char* name, decltype(&aclGetViewShape) get, const Dims& expected) {
    int64_t* values = nullptr;
    uint64_t count = 0;
    int64_t** values_output = or_null(&values);
    uint64_t* count_output = or_null(&count);
    const bool done = refusals(values_output == nullptr || count_output == nullptr)
                          .require(name, get(tensor_.handle, values_output, count_output));
    const std::unique_ptr<int64_t[]> owner(values);
    require(done == (values != nullptr), "only success gives an array");
    require(!done || Dims(values, values + count) == expected,
            std::string(name) + " gives what was set");
  }

  void read_into_buffer(const char* name, decltype(&openaclnnGetViewShape) get,
                        const Dims& expected) {
    constexpr int64_t kUntouched = 0x5555;
    const size_t capacity = choices_.one_in(4) ? choices_.below(kMaxRank + 1) : expected.size();
    Dims buffer(capacity, kUntouched);
    uint64_t count = 0;
    int64_t* values = or_null(buffer.data());
    uint64_t* count_output = or_null(&count);
    const bool count_alone = values == nullptr && capacity == 0;
    const bool done = refusals(count_output == nullptr || (values == nullptr && capacity > 0))
                          .when(!count_alone && capacity < expected.size(), ACLNN_ERR_PARAM_INVALID)
                          .require(name, get(tensor_.handle, values, capacity, count_output));
    Dims wanted = done ? expected : Dims{};
    wanted.resize(capacity, kUntouched);
    require(buffer == wanted && (!done || count == expected.size()),
            std::string(name) + " gives what was set");
  }

  Pick<aclTensor*, Tensor> tensor_;
  Choices& choices_;
};

void read_list_size(Descriptors& descriptors, Choices& choices) {
  const auto list = descriptors.lists.pick(choices);
  read_size("aclGetTensorListSize", aclGetTensorListSize, list,
            list.object == nullptr ? 0 : list.object->size(), choices);
}

void take_step(Descriptors& descriptors, Choices& choices) {
  switch (choices.below(9)) {
    case 0:
    case 1:
      return create(descriptors, choices);
    case 2:
      return describe_anew(descriptors, choices);
    case 3:
      return Reader(descriptors.tensors.pick(choices), choices).read_all();
    case 4: {
      void* address = reinterpret_cast<void*>(choose_integer(choices));
      return descriptors.set_address(descriptors.tensors.pick(choices).handle, address);
    }
    case 5:
      return descriptors.destroy_tensor(descriptors.tensors.pick(choices).handle);
    case 6:
      return descriptors.create_any_list(choices);
    case 7:
      return read_list_size(descriptors, choices);
    default:
      return descriptors.destroy_list(descriptors.lists.pick(choices).handle);
  }
}

}  // namespace

void try_input(Choices& choices) {
  AllHandles all;
  Descriptors descriptors(all);
  Values values(all);
  for (int step = 0; step < kMostSteps && !choices.exhausted(); ++step) {
    choices.one_in(2) ? values.take_step(choices) : take_step(descriptors, choices);
  }
  for (const auto& tensor : descriptors.tensors.live()) Reader(tensor, choices).read_all();
  descriptors.destroy_all();
  values.destroy_all();
}

}  // namespace fuzz
