// The register of the memory that aclrtMalloc and aclrtMallocHost have handed out.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "core/view.h"

namespace openaclnn::cpu {

enum class BlockKind : uint8_t { device, pinned };

struct Block {
  ByteRange range;  // As requested, with no padding.
  BlockKind kind;
};

void add_block(const Block& block);
// False if another thread was quicker.
bool remove_block(const void* start);

extern constinit std::atomic<size_t> block_count;
inline bool no_blocks() { return block_count == 0; }

// Looks blocks up, and holds off changes while it lives. Finders on different threads do not
// contend.
class BlockFinder {
 public:
  struct Entry {
    size_t size;
    BlockKind kind;
  };
  // Keyed by the inverted address, or LeakSanitizer would take a leaked block for a reachable one.
  using Map = std::map<uintptr_t, Entry>;

  BlockFinder();

  // The block that holds an address, valid until the next call; or nullptr.
  const Block* find(const void* address);

 private:
  void settle(Map::const_iterator entry);

  std::unique_lock<std::mutex> lock_;
  // The last answer holds for the addresses in `settled_`: a block and the gap above it.
  ByteRange settled_{0, 0};
  Map::const_iterator above_;
  Block block_{};
};

inline std::optional<Block> find_block(const void* address) {
  BlockFinder finder;
  const Block* block = finder.find(address);
  return block != nullptr ? std::optional(*block) : std::nullopt;
}

}  // namespace openaclnn::cpu
