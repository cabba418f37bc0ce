#include "cpu/runtime/blocks.h"

#include <atomic>

#include "core/lazy.h"
#include "core/locks.h"

namespace openaclnn::cpu {
namespace {

// Every launch reads the register and few calls change it, so a reader takes one of these locks
// and a writer takes them all.
using Shard = Locks::Shard;
constexpr auto& shards = locks.blocks;

BlockFinder::Map& blocks() { return lazy<BlockFinder::Map>(); }

Shard& own_shard() {
  constinit static std::atomic<size_t> threads_seen{0};
  constinit thread_local Shard* shard = nullptr;
  if (shard == nullptr) shard = &shards[threads_seen++ % shards.size()];
  return *shard;
}

struct WriterLock {
  WriterLock() {
    for (Shard& shard : shards) shard.mutex.lock();
  }
  ~WriterLock() {
    block_count = blocks().size();
    for (Shard& shard : shards) shard.mutex.unlock();
  }
};

}  // namespace

void add_block(const Block& block) {
  BlockChange change(block.range);
  change.add(block);
  change.commit();
}

void BlockChange::add(const Block& block) {
  added_[~block.range.begin] = {block.range.end - block.range.begin, block.kind};
}

void BlockChange::commit() noexcept {
  const WriterLock lock;
  BlockFinder::Map& map = blocks();
  map.erase(map.upper_bound(~range_.end), map.upper_bound(~range_.begin));
  map.merge(added_);
}

bool remove_block(const void* start) {
  const WriterLock lock;
  return blocks().erase(~reinterpret_cast<uintptr_t>(start)) != 0;
}

constinit std::atomic<size_t> block_count{0};

BlockFinder::BlockFinder() : lock_(own_shard().mutex), above_(blocks().end()) {}

// `entry` is the highest block that starts at or below an address, or the end if there is none.
void BlockFinder::settle(Map::const_iterator entry) {
  const Map& map = blocks();
  block_ = {};
  if (entry != map.end()) {
    block_ = {{~entry->first, ~entry->first + entry->second.size}, entry->second.kind};
  }
  above_ = entry == map.begin() ? map.end() : std::prev(entry);
  settled_ = {block_.range.begin, above_ != map.end() ? ~above_->first : UINTPTR_MAX};
}

const Block* BlockFinder::find(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  // The members of a list tend to share a block, or to follow each other.
  if (address >= settled_.end && above_ != blocks().end()) settle(above_);
  if (address < settled_.begin || address >= settled_.end) settle(blocks().lower_bound(~address));
  return address < block_.range.end ? &block_ : nullptr;
}

}  // namespace openaclnn::cpu
