#include "run/harness.h"

namespace openaclnn::test::one_call {
namespace {

thread_local openaclnnErrorKind kind_of_last_outcome = OPENACLNN_ERROR_NONE;

}  // namespace

bool has_device() { return !on_cpu() || openaclnnIsStrict(); }

Outcome outcome_of(const std::function<aclError(openaclnnError*)>& function) {
  const uint64_t findings = openaclnnGetFindingCount();
  openaclnnError error{};
  const aclError status = function(&error);
  EXPECT_EQ(error.status, status);
  EXPECT_EQ(openaclnnGetFindingCount(), findings);
  kind_of_last_outcome = error.kind;
  return {status, error.message};
}

openaclnnErrorKind last_kind() { return kind_of_last_outcome; }

Array Array::view(Integers new_shape, Integers new_strides, int64_t new_offset) const {
  return {buffer, data, dtype, std::move(new_shape), std::move(new_strides), new_offset};
}

Array Array::as(aclDataType type) const { return {buffer, data, type, shape, strides, offset}; }

openaclnnArray Array::fields() const {
  return {buffer,
          data,
          offset,
          shape.data(),
          strides.empty() ? nullptr : strides.data(),
          static_cast<int32_t>(shape.size()),
          dtype};
}

Array host(Floats& values) { return host(values, ACL_FLOAT); }

Array host(Integers& values) { return host(values, ACL_INT64); }

Buffer::Buffer(Floats values) : Buffer(host(values), sizeof(float)) {}

Buffer::Buffer(const Array& values, size_t element_size)
    : Array{nullptr, nullptr, values.dtype, values.shape} {
  const size_t size = static_cast<size_t>(shape[0]) * element_size;
  require(openaclnnCreateBuffer(size, false, &buffer, nullptr));
  EXPECT_THAT(copy(*this, values), Succeeds());
}

Buffer::~Buffer() { destroy(); }

Floats Buffer::floats() const {
  Floats values(static_cast<size_t>(shape[0]));
  EXPECT_THAT(copy(host(values), *this), Succeeds());
  return values;
}

void Buffer::destroy() {
  EXPECT_THAT(outcome_of([&](auto* error) { return openaclnnDestroyBuffer(buffer, error); }),
              Succeeds());
  buffer = nullptr;
}

Stream::Stream() { require(openaclnnCreateStream(&handle_, nullptr)); }

Stream::~Stream() { EXPECT_THAT(destroy(), Succeeds()); }

Outcome Stream::synchronize() const {
  return outcome_of([&](auto* error) { return openaclnnSynchronizeStream(handle_, error); });
}

Outcome Stream::destroy() {
  return outcome_of(
      [&](auto* error) { return openaclnnDestroyStream(std::exchange(handle_, nullptr), error); });
}

openaclnnNumber integer(int64_t value) { return {OPENACLNN_NUMBER_INTEGER, value, 0, 0}; }

openaclnnNumber real(double value) { return {OPENACLNN_NUMBER_REAL, 0, value, 0}; }

openaclnnArgument Given::fields() {
  array_fields_.clear();
  for (const Array& array : arrays_) array_fields_.push_back(array.fields());
  return {arrays_.empty() ? nullptr : array_fields_.data(),
          numbers_.empty() ? nullptr : numbers_.data(), text_,
          text_ != nullptr ? 1 : arrays_.size() + numbers_.size(), nullptr};
}

Given list(std::vector<Array> arrays) { return {std::move(arrays)}; }

Given numbers(std::vector<openaclnnNumber> values) { return {std::move(values)}; }

Invocation::Invocation(const char* name, std::vector<Given> given)
    : name_(name), given_(std::move(given)) {
  for (Given& argument : given_) arguments_.push_back(argument.fields());
}

Invocation::~Invocation() = default;

aclError Invocation::run(openaclnnStream* stream, openaclnnError* error) const {
  return openaclnnRun(name_, arguments_.data(), arguments_.size(), stream, error);
}

aclError Invocation::infer(openaclnnError* error) const {
  return openaclnnInferOutputs(name_, arguments_.data(), arguments_.size(), error);
}

Outcome Invocation::run(openaclnnStream* stream) const {
  return outcome_of([&](auto* error) { return run(stream, error); });
}

Outcome Invocation::infer() const {
  return outcome_of([&](auto* error) { return infer(error); });
}

Outcome run(const char* name, std::vector<Given> given, openaclnnStream* stream) {
  return Invocation(name, std::move(given)).run(stream);
}

Outcome copy(const Array& to, const Array& from) {
  const openaclnnArray target = to.fields();
  const openaclnnArray source = from.fields();
  return outcome_of([&](auto* error) { return openaclnnCopy(&target, &source, error); });
}

Integers shape_of(const openaclnnForm& form) { return {form.shape, form.shape + form.rank}; }

}  // namespace openaclnn::test::one_call
