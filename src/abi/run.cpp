// The exports of openaclnn/run.h.
#include "openaclnn/run.h"

#include "dispatch/boundary.h"
#include "dispatch/two_phase.h"
#include "run/copy.h"
#include "run/device.h"
#include "run/execute.h"
#include "run/infer.h"

using namespace openaclnn;

namespace {

[[gnu::cold]] void tell_caller(const char* function, Status status, const char* route,
                               openaclnnError* error) noexcept {
  Text line;
  line.format("{}: ", function);
  if (!status.ok()) {
    if (cause().empty()) cause().kind = kind_of(status);
    line.append(cause().empty() ? "failed" : cause().view());
    if (error != nullptr) {
      error->status = status;
      error->kind = cause().kind;
      error->message[line.view().copy(error->message, OPENACLNN_MESSAGE_SIZE - 1)] = '\0';
    }
    cause().clear();
  }
  log_call(line, status, route);
}

aclError answer(const char* function, Status status, openaclnnError* error,
                const char* route = nullptr) noexcept {
  if (!status.ok() || settings().log.load(std::memory_order_relaxed) == OPENACLNN_LOG_TRACE)
    tell_caller(function, status, route, error);
  return status;
}

// Once the operator is known, messages start with its name.
template <class Body>
Status with_call(const char*& function, const char* name, const openaclnnArgument* arguments,
                 uint64_t count, runner::Call::Purpose purpose, Body body) noexcept {
  return catching([&] {
    const Operator* op = nullptr;
    TRY(runner::find_operator(name, op));
    function = op->name;
    runner::Call call(*op);
    TRY(call.read(arguments, count, purpose));
    return body(call);
  });
}

template <class Object>
Status find_object(const char* name, const void* handle, Object*& object) {
  TRY(require_pointer(name, handle));
  object = find_handle<Object>(handle);
  return object != nullptr ? kOk : invalid("{} {} is not live: {}", name, handle, kDeadHandle);
}

}  // namespace

aclError openaclnnRun(const char* name, const openaclnnArgument* arguments, uint64_t count,
                      openaclnnStream* stream, openaclnnError* error) {
  const char* function = __func__;
  const Status status = with_call(function, name, arguments, count, runner::Call::Purpose::run,
                                  [&](runner::Call& call) {
                                    runner::Stream* found = nullptr;
                                    if (stream != nullptr)
                                      TRY(find_object("stream", stream, found));
                                    return runner::execute(call, found);
                                  });
  return answer(function, status, error, last_route());
}

aclError openaclnnInferOutputs(const char* name, const openaclnnArgument* arguments, uint64_t count,
                               openaclnnError* error) {
  const char* function = __func__;
  const Status status = with_call(function, name, arguments, count, runner::Call::Purpose::infer,
                                  runner::infer_outputs);
  return answer(status.ok() ? __func__ : function, status, error);
}

aclError openaclnnCopy(const openaclnnArray* to, const openaclnnArray* from,
                       openaclnnError* error) {
  const auto copy = [&] {
    TRY(require_pointer("to", to));
    TRY(require_pointer("from", from));
    return runner::copy(*to, *from);
  };
  return answer(__func__, catching(copy), error);
}

aclError openaclnnCreateBuffer(uint64_t size, bool cleared, openaclnnBuffer** buffer,
                               openaclnnError* error) {
  const auto create = [&](const runner::Session* session) {
    TRY(require_pointer("buffer", buffer));
    auto made = std::make_unique<runner::Buffer>();
    TRY(runner::Memory::allocate(session, size, made->memory));
    if (cleared && size > 0)
      TRY(runner::call_runtime(&RuntimeApi::aclrtMemset, made->memory->data(), size, 0, size));
    *buffer = static_cast<openaclnnBuffer*>(make_handle(std::move(made)));
    return kOk;
  };
  return answer(__func__, runner::on_device(create), error);
}

aclError openaclnnDestroyBuffer(openaclnnBuffer* buffer, openaclnnError* error) {
  const auto destroy = [&] {
    if (buffer == nullptr) return kOk;
    const auto taken = take_handle<runner::Buffer>(buffer);
    if (runner::Buffer* dead = nullptr; !taken) return find_object("buffer", buffer, dead);
    taken->memory->abandon();
    return kOk;
  };
  return answer(__func__, catching(destroy), error);
}

aclError openaclnnGetHostAddress(openaclnnBuffer* buffer, void** address, openaclnnError* error) {
  const auto get = [&] {
    TRY(require_pointer("address", address));
    runner::Buffer* found = nullptr;
    TRY(find_object("buffer", buffer, found));
    *address = found->memory->session() == nullptr ? found->memory->data() : nullptr;
    return kOk;
  };
  return answer(__func__, catching(get), error);
}

aclError openaclnnCreateStream(openaclnnStream** stream, openaclnnError* error) {
  const auto create = [&](const runner::Session* session) {
    TRY(require_pointer("stream", stream));
    auto made = std::make_unique<runner::Stream>();
    if (session != nullptr) TRY(runner::Queue::create(session, made->queue));
    *stream = static_cast<openaclnnStream*>(make_handle(std::move(made)));
    return kOk;
  };
  return answer(__func__, runner::on_device(create), error);
}

aclError openaclnnSynchronizeStream(openaclnnStream* stream, openaclnnError* error) {
  const auto synchronize = [&] {
    runner::Stream* found = nullptr;
    TRY(find_object("stream", stream, found));
    return found->synchronize();
  };
  return answer(__func__, catching(synchronize), error);
}

aclError openaclnnDestroyStream(openaclnnStream* stream, openaclnnError* error) {
  const auto destroy = [&] {
    if (stream == nullptr) return kOk;
    const auto taken = take_handle<runner::Stream>(stream);
    runner::Stream* dead = nullptr;
    return taken ? taken->synchronize() : find_object("stream", stream, dead);
  };
  return answer(__func__, catching(destroy), error);
}
