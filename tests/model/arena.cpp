#include "model/arena.h"

#include <cstring>
#include <new>

#include "acl/acl_rt.h"
#include "model/mismatch.h"

namespace model {
namespace {

constexpr std::align_val_t kAlignment{64};

void copy(void* to, const void* from, size_t size, Space space, aclrtMemcpyKind kind) {
  if (space == Space::device) {
    require_status("aclrtMemcpy", aclrtMemcpy(to, size, from, size, kind), 0);
  } else {
    std::memcpy(to, from, size);
  }
}

}  // namespace

Arena::~Arena() {
  for (const Block& block : memory_.blocks) {
    if (block.space == Space::device) aclrtFree(block.pointer());
    if (block.space == Space::pinned) aclrtFreeHost(block.pointer());
    if (block.space == Space::host) operator delete(block.pointer(), kAlignment);
  }
}

Block& Arena::allocate(size_t size, Space space) {
  void* address = nullptr;
  if (space == Space::device) {
    require_status("aclrtMalloc", aclrtMalloc(&address, size, ACL_MEM_MALLOC_HUGE_FIRST), 0);
  } else if (space == Space::pinned) {
    require_status("aclrtMallocHost", aclrtMallocHost(&address, size), 0);
  } else {
    address = operator new(size, kAlignment);
  }
  return adopt(address, size, space);
}

Block& Arena::adopt(void* address, size_t size, Space space) {
  memory_.blocks.push_back(
      {reinterpret_cast<uintptr_t>(address), space, std::vector<uint8_t>(size)});
  return memory_.blocks.back();
}

void Arena::forget(uintptr_t address) {
  std::erase_if(memory_.blocks, [&](const Block& block) { return block.address == address; });
}

void Arena::upload() {
  for (const Block& block : memory_.blocks) {
    const size_t size = block.bytes.size();
    copy(block.pointer(), block.bytes.data(), size, block.space, ACL_MEMCPY_HOST_TO_DEVICE);
  }
}

void Arena::download() {
  for (Block& block : memory_.blocks) {
    const size_t size = block.bytes.size();
    copy(block.bytes.data(), block.pointer(), size, block.space, ACL_MEMCPY_DEVICE_TO_HOST);
  }
}

void Arena::require_contents(const Memory& expected) const {
  std::vector<uint8_t> actual;
  for (const Block& block : expected.blocks) {
    const size_t size = block.bytes.size();
    actual.resize(size);
    copy(actual.data(), block.pointer(), size, block.space, ACL_MEMCPY_DEVICE_TO_HOST);
    const std::string difference = expected.difference(block, actual);
    if (!difference.empty()) throw Mismatch(difference);
  }
}

}  // namespace model
