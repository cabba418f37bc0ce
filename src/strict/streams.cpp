#include "strict/streams.h"

#include <map>

#include "core/lazy.h"
#include "cpu/runtime/contexts.h"
#include "strict/contexts.h"
#include "strict/functions.h"

namespace openaclnn::strict {
namespace {

struct StreamEntry {
  StreamPointer stream;
  const char* ended_by = nullptr;
  // No call can release it once it has ended, so LeakSanitizer must not blame the program.
  const cpu::Stream* kept = nullptr;
};

struct StreamTables {
  std::map<aclrtStream, StreamEntry> live;
  // Those that went with their context, although the program still has their handles.
  std::map<aclrtStream, StreamEntry> ended;
};

StreamTables& stream_tables() { return lazy<StreamTables>(); }

Status find_in_any_context(aclrtStream handle, StreamPointer& stream, aclrtContext& current,
                           int32_t code_if_dead = ACL_ERROR_RT_INVALID_HANDLE) {
  TRY(cpu::require_live_stream(handle, code_if_dead));
  if (handle != nullptr) {
    const auto& [live, ended] = stream_tables();
    const auto found = live.find(handle);
    if (found == live.end())
      return refuse_ended(code_if_dead, "stream", handle, ended.at(handle).ended_by);
    stream = found->second.stream;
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
  auto& [live, ended] = stream_tables();
  for (auto next = live.begin(); next != live.end();) {
    const auto entry = next++;
    if (entry->second.stream->context() != context) continue;
    entry->second = {nullptr, call, find_handle<cpu::Stream>(entry->first)};
    ended.insert(live.extract(entry));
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
  stream_tables().live.emplace(made, StreamEntry{std::make_shared<Stream>(context, made)});
  *stream = owner.release();
  return kOk;
}

aclError aclrtDestroyStream(aclrtStream stream) {
  TRY(require_argument("stream", stream));
  StreamPointer found;
  TRY(find_stream(stream, found));
  TRY(found->finish());
  stream_tables().live.erase(stream);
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
  *status = found->poll(__func__) ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
  return kOk;
}

}  // namespace openaclnn::strict
