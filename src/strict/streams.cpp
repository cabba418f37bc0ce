#include "strict/streams.h"

#include <map>

#include "core/lazy.h"
#include "cpu/runtime/contexts.h"
#include "strict/contexts.h"
#include "strict/functions.h"

namespace openaclnn::strict {
namespace {

using StreamTable = std::map<aclrtStream, StreamPointer>;

StreamTable& stream_table() { return lazy<StreamTable>(); }

Status find_in_any_context(aclrtStream handle, StreamPointer& stream, aclrtContext& current,
                           int32_t code_if_dead = ACL_ERROR_RT_INVALID_HANDLE) {
  TRY(cpu::require_live_stream(handle, code_if_dead));
  if (handle != nullptr) {
    stream = stream_table().at(handle);
    if (stream->ended_by) return refuse_ended(code_if_dead, "stream", handle, stream->ended_by);
  }
  TRY(find_context(current));
  if (handle == nullptr) stream = default_stream_of(current);
  return kOk;
}

}  // namespace

Status find_stream(aclrtStream handle, StreamPointer& stream, int32_t code_if_dead) {
  aclrtContext current = nullptr;
  TRY(find_in_any_context(handle, stream, current, code_if_dead));
  if (stream->context() == current) return kOk;
  return fail(ACL_ERROR_RT_STREAM_CONTEXT,
              "{} belongs to context {}, but the current one is {}; call aclrtSetCurrentContext",
              stream->name(), stream->context(), current);
}

void end_streams_of(aclrtContext context, const char* call) noexcept {
  for (const auto& [handle, stream] : stream_table()) {
    if (stream->context() == context && stream->ended_by == nullptr) stream->ended_by = call;
  }
}

aclError aclrtCreateStream(aclrtStream* stream) {
  return strict::aclrtCreateStreamWithConfig(stream, 0, 0);
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag) {
  TRY(require_argument("stream", stream));
  aclrtStream made = nullptr;
  TRY(cpu::aclrtCreateStreamWithConfig(&made, priority, flag));
  std::unique_ptr<void, decltype(&cpu::aclrtDestroyStream)> owner(made, cpu::aclrtDestroyStream);
  aclrtContext context = nullptr;
  TRY(find_context(context));
  stream_table().emplace(made, std::make_shared<Stream>(context, made));
  *stream = owner.release();
  return kOk;
}

aclError aclrtDestroyStream(aclrtStream stream) {
  TRY(require_argument("stream", stream));
  StreamPointer found;
  TRY(find_stream(stream, found));
  TRY(found->finish());
  stream_table().erase(stream);
  TRY(cpu::aclrtDestroyStream(stream));
  return found->take_failure();
}

// A device may have finished any of the work by now, so finishing all of it is a valid outcome.
aclError aclrtDestroyStreamForce(aclrtStream stream) { return strict::aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return strict::aclrtSynchronizeStreamWithTimeout(stream, Stream::kNoTimeout);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  TRY(cpu::aclrtSynchronizeStreamWithTimeout(stream, timeout));
  StreamPointer found;
  aclrtContext current = nullptr;
  TRY(find_in_any_context(stream, found, current));
  TRY(found->finish(Stream::kAll, timeout));
  return found->take_failure();
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  TRY(require_argument("status", status));
  StreamPointer found;
  aclrtContext current = nullptr;
  TRY(find_in_any_context(stream, found, current));
  // A program that polls would otherwise never see its work finish.
  *status = found->try_finish() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
  return kOk;
}

}  // namespace openaclnn::strict
