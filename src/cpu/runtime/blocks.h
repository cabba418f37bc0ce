// The register of the memory and the addresses that the runtime has handed out.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "core/status.h"
#include "core/view.h"

namespace openaclnn::cpu {

enum class BlockKind : uint8_t {
  device,
  pinned,
  mapped,  // A run of adjacent mappings in a reservation.
  reserved  // A gap between those.
};

struct Block {
  ByteRange range;  // As requested, with no padding.
  BlockKind kind;

  bool is_device_memory() const { return kind == BlockKind::device || kind == BlockKind::mapped; }
};

// The vendor documents 64, but ggml counts on 128.
inline constexpr size_t kBlockAlignment = 512;

// For aclrtMalloc and its like. A device rounds sizes up to 32, and may add `padding`.
Status check_allocation(const char* name, void** result, size_t size, size_t padding);
// For aclrtFree and aclrtFreeHost.
[[gnu::cold]] Status refuse_release(const void* start, BlockKind kind);

// Runs `body`, which may throw std::bad_alloc. Clients take only this status for a lack of memory.
template <class Body>
Status allocating(size_t size, Body body) {
  const auto attempt = [&] {
    body();
    return kOk;
  };
  if (size <= kAddressLimit && catching(attempt).ok()) return kOk;
  return fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory for a size of {} bytes", size);
}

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

// The blocks that are to replace those of a range. Only adding them can fail.
class BlockChange {
 public:
  explicit BlockChange(ByteRange range) : range_(range) {}

  void add(const Block& block);
  void commit() noexcept;

 private:
  ByteRange range_;
  BlockFinder::Map added_;
};

inline std::optional<Block> find_block(const void* address) {
  BlockFinder finder;
  const Block* block = finder.find(address);
  return block != nullptr ? std::optional(*block) : std::nullopt;
}

}  // namespace openaclnn::cpu
