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
  // Neither strict mode nor a leak checker must count them among the program's leaks.
  if (settings().strict) std::atexit(Queue::release_spares);
  return {};
}

// Under locks.buffers.
Queues& spare_queues() { return lazy<Queues, make_spare_queues>(); }

}  // namespace

Status Queue::create(const Session* session, std::shared_ptr<Queue>& queue) {
  auto made = std::make_shared<Queue>(session);
  TRY(call_runtime(&RuntimeApi::aclrtCreateStream, &made->stream_));
  queue = std::move(made);
  return kOk;
}

// Whoever drops it has waited for its work.
Queue::~Queue() {
  if (stream_ != nullptr) release_in(session_, &RuntimeApi::aclrtDestroyStream, stream_);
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
  if (!launched.ok()) failure_ = {launched, cause()};
  return take_failure();
}

Status Queue::hold(const Work& work) {
  const auto keep = [&](Memory& memory, bool writes) {
    held_.push_back(memory.shared_from_this());
    if (!memory.add_user(shared_from_this(), writes)) held_.pop_back();
  };
  for (const Usage& usage : work.usages) keep(*usage.memory, usage.writes);
  if (work.workspace_size <= (workspace_ ? workspace_->size() : 0)) return kOk;
  if (workspace_) {
    keep(*workspace_, /*writes=*/true);
    std::exchange(workspace_, nullptr)->abandon();
  }
  return Memory::allocate(session_, work.workspace_size, workspace_);
}

void Queue::drain() noexcept {
  if (launches_ == 0) return;
  const auto await_work = [&] {
    return call_runtime(&RuntimeApi::aclrtSynchronizeStream, stream_);
  };
  try_quietly([&] {
    cause().clear();
    const Status status = catching(await_work);
    if (status.ok()) return kOk;
    take_vendor_message(status);
    if (failure_.empty()) failure_ = {status, cause()};
    return await_work();  // If it was the wait that failed, the work may still be using its memory.
  });
  launches_ = temporary_bytes_ = 0;
  release_memory();
  if (workspace_ && workspace_->size() > kLargestKeptWorkspace) workspace_.reset();
}

// Until a failure is taken, we remain a user of the buffers, so that nobody takes their contents
// for results. Otherwise that would depend on who has happened to wait.
void Queue::release_memory() noexcept {
  for (std::shared_ptr<Memory>& memory : held_) {
    if (failure_.empty() || memory->is_abandoned())
      std::exchange(memory, nullptr)->remove_user(*this);
  }
  std::erase(held_, nullptr);
}

Status Queue::take_failure() {
  const Status taken = failure_.take();
  release_memory();
  return taken;
}

Status Queue::wait() {
  const std::scoped_lock lock(mutex_);
  drain();
  return failure_.repeat();
}

Status Queue::synchronize() {
  DeviceScope scope;
  if (const Status resumed = scope.resume(); !resumed.ok()) {
    take_vendor_message(resumed);
    return resumed;
  }
  const std::scoped_lock lock(mutex_);
  if (scope.session() != session_) launches_ = 0;  // The work has ended with the runtime.
  drain();
  return take_failure();
}

Status Queue::with_spare(const Session* session, FunctionRef<Status(Queue&)> work) {
  Queues taken;
  Queues& spares = spare_queues();
  if (const std::scoped_lock lock(locks.buffers); !spares.empty())
    taken.splice(taken.end(), spares, spares.begin());
  if (taken.empty()) taken.emplace_back();
  std::shared_ptr<Queue>& queue = taken.front();
  if (!queue || queue->session_ != session) TRY(create(session, queue));
  TRY(work(*queue));  // After a failure it is dropped, with whatever that has left on it.
  const std::scoped_lock lock(locks.buffers);
  spares.splice(spares.begin(), taken);
  return kOk;
}

void Queue::release_spares() noexcept {
  Queues released;
  const std::scoped_lock lock(locks.buffers);
  released.swap(spare_queues());
}

}  // namespace openaclnn::runner
