#include "model/handles.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <memory>

#include "model/mismatch.h"

namespace model {
namespace {

bool is_made(Handle state) { return state == Handle::live || state == Handle::destroyed; }

template <typename Item>
std::unique_ptr<Item[]> items_of(const std::vector<Number>& numbers) {
  auto items = std::make_unique<Item[]>(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i) {
    std::memcpy(&items[i], numbers[i].value.data(), sizeof(Item));
  }
  return items;
}

}  // namespace

aclTensor* create_tensor(const Tensor& tensor, bool terse) {
  const bool implied = terse && tensor.strides == row_major(tensor.shape);
  aclTensor* handle = aclCreateTensor(tensor.shape.data(), tensor.shape.size(), tensor.dtype,
                                      implied ? nullptr : tensor.strides.data(), tensor.offset,
                                      tensor.format, tensor.storage.data(), tensor.storage.size(),
                                      reinterpret_cast<void*>(tensor.data));
  require(handle != nullptr, "aclCreateTensor gives a tensor");
  return handle;
}

Handles::Handles(const Call& call) : terse_(call.terse) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Form form = call.parameter(i).form;
    const bool repeats =
        i > 0 && form == call.parameter(0).form && call.arguments[i] == call.arguments[0];
    arguments_.push_back(terse_ && repeats ? arguments_[0] : make(form, call.arguments[i]));
  }
}

Handles::~Handles() {
  for (const auto& destroy : destructors_) destroy();
  aclGetRecentErrMsg();  // A list with a bad member says so once more.
}

template <typename Descriptor>
Descriptor* Handles::keep(Descriptor* handle, aclnnStatus (*destroy)(const Descriptor*),
                          Handle state) {
  require(handle != nullptr, "a descriptor is created");
  if (state == Handle::destroyed) {
    destroy(handle);
    aclGetRecentErrMsg();
  } else {
    destructors_.emplace_back([=] { destroy(handle); });
  }
  return handle;
}

void* Handles::make(Form form, const Argument& argument) {
  const Handle state = argument.handle;
  if (!is_made(state)) return make_stray(form, state);
  const std::vector<Number>& numbers = argument.numbers;
  switch (form) {
    case Form::tensor: {
      aclTensor* handle = make_tensor(argument.tensors[0]);
      if (argument.tensors[0].handle != Handle::live) return handle;
      return keep(handle, aclDestroyTensor, state);
    }
    case Form::scalar: {
      aclScalar* handle = make_scalar(numbers[0]);
      return numbers[0].handle == Handle::live ? keep(handle, aclDestroyScalar, state) : handle;
    }
    case Form::tensor_list: {
      std::vector<aclTensor*> members;
      members.reserve(argument.tensors.size());
      for (const Tensor& tensor : argument.tensors) members.push_back(make_tensor(tensor));
      return keep(aclCreateTensorList(members.data(), members.size()), aclDestroyTensorList, state);
    }
    case Form::scalar_list: {
      std::vector<aclScalar*> members;
      members.reserve(numbers.size());
      for (const Number& number : numbers) members.push_back(make_scalar(number));
      return keep(aclCreateScalarList(members.data(), members.size()), aclDestroyScalarList, state);
    }
    case Form::int_array:
      return keep(aclCreateIntArray(items_of<int64_t>(numbers).get(), numbers.size()),
                  aclDestroyIntArray, state);
    case Form::float_array:
      return keep(aclCreateFloatArray(items_of<float>(numbers).get(), numbers.size()),
                  aclDestroyFloatArray, state);
    case Form::bool_array:
      return keep(aclCreateBoolArray(items_of<bool>(numbers).get(), numbers.size()),
                  aclDestroyBoolArray, state);
    case Form::string:
      return strings_.emplace_back(items_of<char>(numbers).get(), numbers.size()).data();
    default:
      return nullptr;
  }
}

// A handle of the wrong kind is of the kind that is most like the right one.
void* Handles::make_stray(Form form, Handle state) {
  if (state == Handle::null) return nullptr;
  if (state == Handle::foreign) return this;
  switch (form) {
    case Form::tensor:
    case Form::scalar_list:
      return make(Form::tensor_list, {});
    case Form::tensor_list:
    case Form::scalar:
      return make(Form::tensor, {.tensors = {Tensor{}}});
    default:
      return make(form == Form::int_array ? Form::float_array : Form::int_array, {});
  }
}

aclTensor* Handles::make_tensor(const Tensor& tensor) {
  if (!is_made(tensor.handle)) {
    return static_cast<aclTensor*>(make_stray(Form::tensor, tensor.handle));
  }
  aclTensor* handle = create_tensor(tensor, terse_);
  if (tensor.handle == Handle::destroyed) aclDestroyTensor(handle);
  return handle;
}

aclScalar* Handles::make_scalar(Number number) {
  if (!is_made(number.handle)) {
    return static_cast<aclScalar*>(make_stray(Form::scalar, number.handle));
  }
  aclScalar* handle = aclCreateScalar(number.value.data(), number.dtype);
  require(handle != nullptr, "aclCreateScalar gives a scalar");
  if (number.handle == Handle::destroyed) aclDestroyScalar(handle);
  return handle;
}

std::vector<Passed> passed_arguments(const Call& call, std::span<void* const> handles) {
  std::vector<Passed> given(handles.size());
  for (size_t i = 0; i < given.size(); ++i) {
    const Form form = call.parameter(i).form;
    if (form == Form::real) {
      // Only a normal FLOAT reaches a `float` and a `double` alike in every floating-point mode.
      const double value = to_double(call.number(i).value, ACL_FLOAT);
      given[i].real = std::abs(value) < std::numeric_limits<float>::min() ? 0 : value;
    } else if (form > Form::string) {
      given[i].integer = call.integer(i);
    } else {
      given[i].pointer = handles[i];
    }
  }
  return given;
}

aclnnStatus plan(const Call& call, std::span<void* const> handles, uint64_t* workspace_size,
                 aclOpExecutor** executor) {
  return call.op->plan(passed_arguments(call, handles).data(), workspace_size, executor);
}

std::optional<std::string> refusal_of_phase_one(const Call& call) {
  const Handles handles(call);
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  if (plan(call, handles.arguments(), &workspace_size, &executor) == 0) {
    aclDestroyAclOpExecutor(executor);
    return std::nullopt;
  }
  const char* message = aclGetRecentErrMsg();
  return message == nullptr ? "" : message;
}

}  // namespace model
