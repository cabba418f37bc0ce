// Short ways to write calls of openaclnn/run.h. Each expects that strict mode finds nothing.
#pragma once

#include <functional>
#include <vector>

#include "openaclnn/run.h"
#include "support/matchers.h"
#include "support/process.h"

namespace openaclnn::test::one_call {

using Floats = std::vector<float>;
using Integers = std::vector<int64_t>;

// Whether host arrays are staged, and work is queued.
bool has_device();

Outcome outcome_of(const std::function<aclError(openaclnnError*)>& function);
// That of the thread's last outcome.
openaclnnErrorKind last_kind();

struct Array {
  openaclnnBuffer* buffer = nullptr;
  void* data = nullptr;
  aclDataType dtype = ACL_FLOAT;
  Integers shape = {};
  Integers strides = {};  // Row-major if there are none.
  int64_t offset = 0;

  // Other elements of the same memory.
  Array view(Integers new_shape, Integers new_strides = {}, int64_t new_offset = 0) const;
  Array as(aclDataType type) const;
  openaclnnArray fields() const;
};

template <class T>
Array host(std::vector<T>& values, aclDataType dtype) {
  return {nullptr, values.data(), dtype, {std::ssize(values)}};
}
Array host(Floats& values);
Array host(Integers& values);

// A buffer, and the vector of all its elements.
class Buffer : public Array {
 public:
  explicit Buffer(Floats values);
  // With the elements of a vector.
  explicit Buffer(const Array& values, size_t element_size);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  Floats floats() const;
  // Its views keep the dead handle.
  void destroy();
};

class Stream {
 public:
  Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  operator openaclnnStream*() const { return handle_; }
  Outcome synchronize() const;
  Outcome destroy();

 private:
  openaclnnStream* handle_ = nullptr;
};

openaclnnNumber integer(int64_t value);
openaclnnNumber real(double value);

// One argument. It is absent if nothing is given.
class Given {
 public:
  Given() = default;
  Given(const Array& array) : Given(std::vector{array}) {}
  Given(std::vector<Array> arrays) : arrays_(std::move(arrays)) {}
  Given(openaclnnNumber number) : numbers_{number} {}
  Given(std::vector<openaclnnNumber> numbers) : numbers_(std::move(numbers)) {}
  Given(int value) : Given(integer(value)) {}
  Given(double value) : Given(real(value)) {}
  Given(bool value) : Given(openaclnnNumber{OPENACLNN_NUMBER_BOOL, value ? 1 : 0, 0, 0}) {}
  Given(const char* text) : text_(text) {}

  // Valid until this is called again.
  openaclnnArgument fields();

 private:
  std::vector<Array> arrays_;
  std::vector<openaclnnArray> array_fields_;
  std::vector<openaclnnNumber> numbers_;
  const char* text_ = nullptr;
};

Given list(std::vector<Array> arrays);
Given numbers(std::vector<openaclnnNumber> values);

// A call whose fields a test can change before it is made.
class Invocation {
 public:
  Invocation(const char* name, std::vector<Given> given);
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;
  ~Invocation();

  openaclnnArgument& operator[](size_t position) { return arguments_[position]; }
  openaclnnArray& array(size_t position) {
    return const_cast<openaclnnArray&>(*arguments_[position].arrays);
  }

  Outcome run(openaclnnStream* stream = nullptr) const;
  Outcome infer() const;
  // These two allocate nothing themselves.
  aclError run(openaclnnStream* stream, openaclnnError* error) const;
  aclError infer(openaclnnError* error) const;

 private:
  const char* name_;
  std::vector<Given> given_;
  std::vector<openaclnnArgument> arguments_;
};

Outcome run(const char* name, std::vector<Given> given, openaclnnStream* stream = nullptr);
Outcome copy(const Array& to, const Array& from);

Integers shape_of(const openaclnnForm& form);

}  // namespace openaclnn::test::one_call
