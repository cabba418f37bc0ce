#include "run/memory.h"

#include <algorithm>

#include "core/locks.h"
#include "core/view.h"
#include "run/device.h"
#include "run/queue.h"

namespace openaclnn::runner {

Status Memory::allocate(uint64_t size, std::shared_ptr<Memory>& memory) {
  if (size > kAddressLimit)
    return fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "no device has room for {} bytes", size);
  auto made = std::make_shared<Memory>();
  TRY(call_runtime(&RuntimeApi::aclrtMalloc, &made->data_, std::max<uint64_t>(size, 1),
                   ACL_MEM_MALLOC_HUGE_FIRST));
  made->size_ = size;
  memory = std::move(made);
  return kOk;
}

Memory::~Memory() {
  if (data_ == nullptr) return;
  try_quietly([&] {
    DeviceScope scope;  // In a forked child, this leaves the memory to the parent.
    TRY(scope.enter());
    return call_runtime(&RuntimeApi::aclrtFree, data_);
  });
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
  const std::scoped_lock lock(locks.buffers);
  for (const User& user : users_) user.queue->note_temporary(size_);
}

}  // namespace openaclnn::runner
