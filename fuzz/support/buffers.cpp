#include "support/buffers.h"

#include <array>
#include <cstring>
#include <string>

#include "model/extremes.h"
#include "model/layouts.h"
#include "model/run_trial.h"
#include "model/values.h"
#include "support/pool.h"

namespace fuzz {
namespace {

using model::Choices;
using model::require;
using model::Tensor;
using Content = std::vector<uint8_t>;

// Checks a call whose last argument is the error, and gives whether it succeeded.
template <typename Function, typename... Arguments>
bool checked(bool is_valid, Function function, Arguments... arguments) {
  std::string message;
  const aclError status =
      model::reported([&](auto* error) { return function(arguments..., error); }, message);
  require((status == 0) == is_valid, is_valid ? "this does not fail: " + message : "it is refused");
  return is_valid;
}

// One side of a copy.
struct Side {
  openaclnnBuffer* buffer;
  Content* content;  // Unless the buffer is dead.
  Tensor view;

  bool is_valid() const {
    return content != nullptr && (count(view) == 0 || byte_span(view).end <= content->size());
  }
  openaclnnArray array() const {
    return {buffer,
            content == nullptr ? nullptr : content->data(),
            view.offset,
            view.shape.data(),
            view.strides.data(),
            static_cast<int32_t>(view.shape.size()),
            view.dtype};
  }
};

void apply_copy(const Side& to, const Side& from) {
  const Content source = *from.content;
  const model::Dims targets = positions(to.view), origins = positions(from.view);
  const auto size = static_cast<size_t>(model::size_of(to.view.dtype));
  for (size_t i = 0; i < targets.size(); ++i) {
    std::memcpy(&(*to.content)[static_cast<size_t>(targets[i]) * size],
                &source[static_cast<size_t>(origins[i]) * size], size);
  }
}

class Buffers {
 public:
  explicit Buffers(Choices& choices) : choices_(choices), host_(256) {
    fill_with_noise(host_, random_);
  }

  void take_step() {
    (this->*choices_.among({&Buffers::copy, &Buffers::copy, &Buffers::copy, &Buffers::copy,
                            &Buffers::create_buffer, &Buffers::create_buffer,
                            &Buffers::destroy_buffer, &Buffers::find_on_host,
                            &Buffers::create_stream, &Buffers::wait, &Buffers::call_wrongly,
                            &Buffers::fail_later}))();
  }

  void end() {
    for (const auto& [buffer, content] : buffers_.live()) {
      Content actual(content->size());
      copy_all(buffer, actual, /*uploads=*/false);
      require(actual == *content, "a buffer holds what was copied into it");
      checked(true, openaclnnDestroyBuffer, buffer);
    }
    for (const auto& stream : streams_.live()) checked(true, openaclnnDestroyStream, stream.handle);
  }

 private:
  template <typename T>
  T* or_null(T* pointer) {
    return choices_.one_in(16) ? nullptr : pointer;
  }

  static void copy_all(openaclnnBuffer* buffer, Content& bytes, bool uploads) {
    const int64_t size = std::ssize(bytes);
    const openaclnnArray host{nullptr, bytes.data(), 0, &size, nullptr, 1, ACL_UINT8};
    const openaclnnArray device{buffer, nullptr, 0, &size, nullptr, 1, ACL_UINT8};
    checked(true, openaclnnCopy, uploads ? &device : &host, uploads ? &host : &device);
  }

  void create_buffer() {
    const auto size = choices_.among<uint64_t>({256, 256, 256, 16, 1, 0, UINT64_MAX >> 4});
    const bool cleared = choices_.one_in(2);
    openaclnnBuffer* buffer = nullptr;
    openaclnnBuffer** output = or_null(&buffer);
    if (!checked(output != nullptr && size <= 256, openaclnnCreateBuffer, size, cleared, output))
      return;
    Content& content = *buffers_.add(buffer, Content(size)).object;
    if (cleared) return;
    fill_with_noise(content, random_);
    copy_all(buffer, content, /*uploads=*/true);
  }

  void destroy_buffer() {
    const auto buffer = buffers_.pick(choices_);
    checked(!buffer.is_bad(), openaclnnDestroyBuffer, buffer.handle);
    buffers_.kill(buffer.handle);
  }

  void find_on_host() {
    const auto buffer = buffers_.pick(choices_);
    void* address = nullptr;
    void** output = or_null(&address);
    if (!checked(buffer.object != nullptr && output != nullptr, openaclnnGetHostAddress,
                 buffer.handle, output) ||
        buffer.object->empty()) {
      return;
    }
    require(openaclnnIsStrict()
                ? address == nullptr
                : std::memcmp(address, buffer.object->data(), buffer.object->size()) == 0,
            "the host reaches a buffer, except in strict mode");
  }

  void create_stream() {
    openaclnnStream* stream = nullptr;
    openaclnnStream** output = or_null(&stream);
    if (checked(output != nullptr, openaclnnCreateStream, output)) streams_.add(stream, {});
  }

  void wait() {
    const auto stream = streams_.pick(choices_);
    if (choices_.one_in(2)) {
      checked(!stream.is_bad(), openaclnnDestroyStream, stream.handle);
      streams_.kill(stream.handle);
    } else {
      checked(stream.object != nullptr, openaclnnSynchronizeStream, stream.handle);
    }
  }

  // The library must trust the host's addresses, so a view that leaves them is made smaller.
  Side choose_side(const model::Dims& shape, aclDataType dtype, model::Coincidence coincidence) {
    const auto buffer = buffers_.pick(choices_);
    if (buffer.is_null() || choices_.one_in(4)) {
      const Side side{nullptr, &host_, choose_layout(choices_, shape, dtype, coincidence)};
      return side.is_valid() ? side : Side{nullptr, &host_, model::row_major_tensor(dtype, shape)};
    }
    return {buffer.handle, buffer.object, choose_layout(choices_, shape, dtype, coincidence)};
  }

  // By openaclnnCopy, or by an operator, which may be queued.
  void copy() {
    const bool is_operator = choices_.one_in(2);
    const auto choose_dtype = [&] {
      return is_operator ? ACL_INT32
                         : choices_.among({ACL_INT32, ACL_UINT8, ACL_DOUBLE, ACL_HIFLOAT8});
    };
    model::Dims shape = choose_shape(choices_, 16, 4);
    aclDataType dtype = choose_dtype();
    const Side to = choose_side(
        shape, dtype,
        choices_.one_in(16) ? model::Coincidence::allowed : model::Coincidence::forbidden);
    if (choices_.one_in(16)) dtype = choose_dtype();
    if (!is_operator && choices_.one_in(16)) shape.push_back(1);
    const Side from = choose_side(shape, dtype, model::Coincidence::allowed);
    const auto stream = is_operator ? streams_.pick(choices_) : streams_.find(nullptr);
    const bool is_valid = to.is_valid() && from.is_valid() && !stream.is_bad() &&
                          to.view.shape == shape && to.view.dtype == dtype &&
                          (count(to.view) == 0 || !may_coincide(to.view));

    Content expected = host_;
    const auto in_model = [&](Side side) {
      if (side.buffer == nullptr) side.content = &expected;
      return side;
    };
    if (is_valid) apply_copy(in_model(to), in_model(from));
    const std::array arrays = {to.array(), from.array()};
    if (is_operator) {
      const openaclnnArgument arguments[] = {{&arrays[0], nullptr, nullptr, 1, nullptr},
                                             {&arrays[1], nullptr, nullptr, 1, nullptr}};
      checked(is_valid, openaclnnRun, "InplaceCopy", arguments, 2, stream.handle);
    } else {
      checked(is_valid, openaclnnCopy, &arrays[0], &arrays[1]);
    }
    require(host_ == expected, "the host's memory holds what was copied into it");
  }

  // Work with a bad index fails once: when it is queued, or at whichever call then waits for it.
  void fail_later() {
    openaclnnStream* stream = nullptr;
    openaclnnBuffer* buffer = nullptr;
    checked(true, openaclnnCreateStream, &stream);
    checked(true, openaclnnCreateBuffer, sizeof(int32_t), true, &buffer);
    int32_t one = 1;
    const int64_t extent = 1;
    const openaclnnArray target{buffer, nullptr, 0, &extent, nullptr, 1, ACL_INT32};
    const openaclnnArray ones{nullptr, &one, 0, &extent, nullptr, 1, ACL_INT32};
    const openaclnnNumber no{OPENACLNN_NUMBER_BOOL, 0, 0, 0};
    const openaclnnArgument put[] = {{&target, nullptr, nullptr, 1, nullptr},
                                     {&ones, nullptr, nullptr, 1, nullptr},
                                     {&ones, nullptr, nullptr, 1, nullptr},
                                     {nullptr, &no, nullptr, 1, nullptr}};
    const bool is_queued = openaclnnRun("InplacePut", put, 4, stream, nullptr) == 0;
    if (choices_.one_in(2)) checked(!is_queued, openaclnnCopy, &ones, &target);
    if (choices_.one_in(2)) checked(!is_queued, openaclnnRun, "InplaceZero", put, 1, nullptr);
    const uint64_t waiter = choices_.below(3);
    if (waiter == 1) checked(!is_queued, openaclnnSynchronizeStream, stream);
    if (waiter == 2) checked(!is_queued, openaclnnRun, "InplaceZero", &put[1], 1, stream);
    checked(true, openaclnnDestroyBuffer, buffer);
    checked(!is_queued || waiter != 0, openaclnnDestroyStream, stream);
  }

  void call_wrongly() {
    const openaclnnArray array{nullptr, host_.data(), 0, nullptr, nullptr, 0, ACL_FLOAT};
    const openaclnnArgument argument{&array, nullptr, nullptr, 1, nullptr};
    const uint64_t fault = choices_.below(6);
    const char* name = fault == 0 ? nullptr : fault == 1 ? "aclnnInplaceZero" : "InplaceZero";
    if (fault >= 4) {
      checked(false, openaclnnCopy, fault == 4 ? nullptr : &array, fault == 5 ? nullptr : &array);
    } else {
      const uint64_t count = fault == 2 ? static_cast<uint64_t>(choose_integer(choices_)) << 1 : 1;
      const openaclnnArgument* arguments = fault == 3 ? nullptr : &argument;
      checked(false, openaclnnRun, name, arguments, count, nullptr);
      require(openaclnnInferOutputs(name, arguments, count, nullptr) != 0,
              "a call needs no error to be refused");
    }
  }

  Choices& choices_;
  model::Random random_{0};
  Content host_;
  AllHandles all_;
  Pool<openaclnnBuffer*, Content> buffers_{all_};
  Pool<openaclnnStream*, bool> streams_{all_};
};

}  // namespace

void try_buffers(Choices& choices) {
  Buffers buffers(choices);
  for (int left = 24; left > 0 && !choices.exhausted(); --left) buffers.take_step();
  buffers.end();
}

}  // namespace fuzz
