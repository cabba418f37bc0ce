#include "strict/exit.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "core/descriptor.h"
#include "core/locks.h"
#include "core/settings.h"
#include "strict/contexts.h"
#include "strict/findings.h"
#include "strict/memory.h"

namespace openaclnn::strict {
namespace {

constexpr int32_t kMillisecondsForLock = 2000;

template <class... Args>
void report_left(std::string_view pattern, Args... args) {
  Text text;
  text.format(pattern, args...);
  report_finding("at exit", text.view(), Trace::omitted);
}

Status report_unseen_failures() {
  TRY(enter_device());
  patience_in_milliseconds = 0;
  while (const StreamPointer stream = Stream::next_busy(nullptr)) {
    TRY(stream->finish());
    if (!stream->take_failure().ok()) report_left("{}; nobody waited for it", cause().view());
  }
  return kOk;
}

void report_leaked(Holding held, const char* what, const char* release) {
  if (held.count == 0) return;
  report_left("leaked {}: {}, of {} bytes in all, with no {}", what, held.count, held.bytes,
              release);
}

void report_leaked(HandleKind kind, const char* what, const char* release) {
  size_t count = 0;
  Text example;
  for_each_handle(kind, [&](const void* handle) {
    const Descriptor* tensor = find_handle<Descriptor>(handle);
    if (count++ == 0 && tensor != nullptr)
      example.format("; one is {} {}", tensor->view().dtype, Shape{tensor->view().axes()});
  });
  if (count > 0) report_left("leaked {}: {}, with no {}{}", what, count, release, example.view());
}

void report_leaks() {
  report_leaked(holdings().device, "blocks of device memory", "aclrtFree");
  report_leaked(holdings().pinned, "blocks of pinned memory", "aclrtFreeHost");
  report_leaked(holdings().reserved, "reservations", "aclrtReleaseMemAddress");
  report_leaked(holdings().physical, "blocks of physical memory", "aclrtFreePhysical");
  report_leaked(HandleKind::tensor, "tensor descriptors", "aclDestroyTensor");
  report_leaked(HandleKind::list, "tensor lists", "aclDestroyTensorList");
  report_leaked(HandleKind::scalar, "scalars", "aclDestroyScalar");
  report_leaked(HandleKind::scalar_list, "scalar lists", "aclDestroyScalarList");
  report_leaked(HandleKind::int_array, "int arrays", "aclDestroyIntArray");
  report_leaked(HandleKind::float_array, "float arrays", "aclDestroyFloatArray");
  report_leaked(HandleKind::bool_array, "bool arrays", "aclDestroyBoolArray");
  report_leaked(HandleKind::executor, "executors", "launch or aclDestroyAclOpExecutor");
  report_leaked(HandleKind::stream, "streams", "aclrtDestroyStream");
  report_leaked(HandleKind::event, "events", "aclrtDestroyEvent");
}

}  // namespace

void report_at_exit() noexcept {
  if (settings().report.empty()) return;
  // Another thread's call ends soon, but not one of this thread's in which a signal handler exits.
  const NoCancellation uncancelled;
  std::unique_lock lock(locks.strict, std::defer_lock);
  for (int32_t waited = 0; !lock.try_lock() && waited < kMillisecondsForLock; ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (!lock || !catching(report_unseen_failures).ok()) return;
  if (settings().report_leaks) report_leaks();
}

}  // namespace openaclnn::strict
