#include "run/queue.h"

#include <cstdlib>
#include <list>

#include "core/lazy.h"
#include "core/locks.h"
#include "run/device.h"

namespace openaclnn::runner {
namespace {

// A program that never waits would keep its temporaries for ever. Past either limit, we wait.
constexpr size_t kMostLaunches = 4096;
constexpr size_t kMostTemporaryBytes = size_t{256} << 20;
constexpr size_t kLargestKeptWorkspace = size_t{16} << 20;

using Queues = std::list<std::shared_ptr<Queue>>;

Queues make_spare_queues() {
  // Strict mode must not count them among the program's leaks.
  if (settings().report_leaks) std::atexit(Queue::release_spares);
  return {};
}

// Under locks.buffers.
Queues& spare_queues() { return lazy<Queues, make_spare_queues>(); }

}  // namespace

Status Queue::create(aclrtContext context, std::shared_ptr<Queue>& queue) {
  auto made = std::make_shared<Queue>(context);
  TRY(call_runtime(&RuntimeApi::aclrtCreateStream, &made->stream_));
  queue = std::move(made);
  return kOk;
}

// It has no work, since the memory of that would keep it alive.
Queue::~Queue() {
  if (stream_ == nullptr) return;
  try_quietly([&] {
    DeviceScope scope;
    TRY(scope.enter());
    if (scope.context() != context_) return kOk;  // The stream has gone with its context.
    return call_runtime(&RuntimeApi::aclrtDestroyStream, stream_);
  });
}

Status Queue::submit(const Work& work) {
  const std::scoped_lock lock(mutex_);
  if (work.is_awaited || launches_ >= kMostLaunches || temporary_bytes_ > kMostTemporaryBytes)
    drain();
  if (work.is_awaited) TRY(take_failure());

  ++launches_;  // Even one that fails may have queued a part of its work.
  const Status launched = catching([&] {
    TRY(hold(work));
    void* const workspace = work.workspace_size > 0 ? workspace_->data() : nullptr;
    return work.launch({workspace, work.workspace_size, stream_, /*through_vendor_api=*/false});
  });
  if (!launched.ok()) take_vendor_message(launched);
  if (!work.is_awaited) return launched;
  drain();
  return launched.ok() ? take_failure() : launched;
}

Status Queue::hold(const Work& work) {
  const auto keep = [&](Memory& memory, bool writes) {
    held_.push_back(memory.shared_from_this());
    if (!memory.add_user(shared_from_this(), writes)) held_.pop_back();
  };
  for (const Usage& usage : work.usages) keep(*usage.memory, usage.writes);
  if (work.workspace_size == 0) return kOk;
  if (!workspace_ || workspace_->size() < work.workspace_size) {
    if (workspace_) workspace_->abandon();
    TRY(Memory::allocate(work.workspace_size, workspace_));
  }
  keep(*workspace_, /*writes=*/true);
  return kOk;
}

void Queue::drain() noexcept {
  if (launches_ == 0) return;
  try_quietly([&] {
    cause().clear();
    const Status status =
        catching([&] { return call_runtime(&RuntimeApi::aclrtSynchronizeStream, stream_); });
    if (status.ok() || !failure_.ok()) return status;
    take_vendor_message(status);
    failure_ = status;
    failure_cause_ = cause();
    return kOk;
  });
  // Work that has failed has ended too.
  for (const auto& memory : held_) memory->remove_user(*this);
  held_.clear();
  if (workspace_ && workspace_->size() > kLargestKeptWorkspace) workspace_.reset();
  launches_ = temporary_bytes_ = 0;
}

Status Queue::failure() const {
  if (!failure_.ok()) cause() = failure_cause_;
  return failure_;
}

Status Queue::take_failure() {
  const Status taken = failure();
  failure_ = kOk;
  return taken;
}

Status Queue::wait() {
  const std::scoped_lock lock(mutex_);
  drain();
  return failure();
}

Status Queue::synchronize() {
  const std::scoped_lock lock(mutex_);
  drain();
  return take_failure();
}

Status Queue::with_spare(aclrtContext context, FunctionRef<Status(Queue&)> work) {
  Queues taken;
  Queues& spares = spare_queues();
  if (const std::scoped_lock lock(locks.buffers); !spares.empty())
    taken.splice(taken.end(), spares, spares.begin());
  if (taken.empty()) taken.emplace_back();
  std::shared_ptr<Queue>& queue = taken.front();
  if (!queue || queue->context_ != context) TRY(create(context, queue));
  TRY(work(*queue));  // After a failure it is dropped, with whatever that has left on it.
  const std::scoped_lock lock(locks.buffers);
  spares.splice(spares.begin(), taken);
  return kOk;
}

void Queue::release_spares() {
  Queues released;
  const std::scoped_lock lock(locks.buffers);
  released.swap(spare_queues());
}

}  // namespace openaclnn::runner
