#include "run/memory.h"

#include <algorithm>

#include "core/allocation.h"
#include "core/locks.h"
#include "core/view.h"
#include "run/device.h"
#include "run/queue.h"

namespace openaclnn::runner {
namespace {

constexpr std::align_val_t kHostAlignment{64};

}  // namespace

Status Memory::allocate(const Session* session, uint64_t size, std::shared_ptr<Memory>& memory) {
  auto made = std::make_shared<Memory>(session);
  const uint64_t padded = std::max<uint64_t>(size, 1);
  if (session != nullptr && size <= kAddressLimit) {
    TRY(call_runtime(&RuntimeApi::aclrtMalloc, &made->data_, padded, ACL_MEM_MALLOC_HUGE_FIRST));
  } else if (fits_in_memory(size, 1)) {
    // We bound its views ourselves. Were it from aclrtMalloc, each launch would look it up again.
    made->data_ = operator new(padded, kHostAlignment, std::nothrow);
  }
  if (made->data_ == nullptr)
    return fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory for a size of {} bytes", size);
  made->size_ = size;
  memory = std::move(made);
  return kOk;
}

Memory::~Memory() {
  if (data_ == nullptr) return;
  if (session_ == nullptr) {
    operator delete(data_, kHostAlignment);
  } else {
    release_in(session_, &RuntimeApi::aclrtFree, data_);
  }
}

Status Memory::settle(bool writes, const Queue* own) {
  std::vector<std::shared_ptr<Queue>> rivals;
  {
    const std::scoped_lock lock(locks.buffers);
    for (const User& user : users_) {
      if (user.queue.get() != own && (writes || user.writes)) rivals.push_back(user.queue);
    }
  }
  for (const auto& queue : rivals) TRY(queue->wait());
  return kOk;
}

bool Memory::add_user(const std::shared_ptr<Queue>& queue, bool writes) {
  const std::scoped_lock lock(locks.buffers);
  const auto known = std::ranges::find(users_, queue, &User::queue);
  if (known == users_.end()) {
    users_.push_back({queue, writes});
    return true;
  }
  known->writes |= writes;
  return false;
}

void Memory::remove_user(const Queue& queue) noexcept {
  const std::scoped_lock lock(locks.buffers);
  std::erase_if(users_, [&](const User& user) { return user.queue.get() == &queue; });
}

void Memory::abandon() noexcept {
  is_abandoned_ = true;
  const std::scoped_lock lock(locks.buffers);
  for (const User& user : users_) user.queue->note_temporary(size_);
}

}  // namespace openaclnn::runner
