#include "sequences/world.h"

#include <cstring>
#include <utility>

namespace fuzz {

Pick<aclrtStream, Queue*> World::pick_stream() {
  if (const auto stream = streams.pick(choices); !stream.is_null()) return stream;
  return {nullptr, contexts.find(current_context).object};
}

uintptr_t World::pick_address() {
  const std::vector<model::Block>& blocks = arena.memory().blocks;
  if (blocks.empty() || choices.one_in(32)) return 0;
  if (!freed.empty() && choices.one_in(16)) return choices.among(freed);
  const model::Block& block = blocks[blocks.size() - 1 - choices.below(blocks.size())];
  if (!choices.one_in(4)) return block.address;
  const uintptr_t alignment = choices.one_in(4) ? 1 : 8;
  return block.address + choices.below(block.bytes.size() + 1) / alignment * alignment;
}

void World::upload(const model::Block& block) {
  std::memcpy(block.pointer(), block.bytes.data(), block.bytes.size());
}

void World::fill_with_noise(model::Block& block) {
  model::fill_with_noise(block.bytes, random);
  upload(block);
}

void require_wait(std::string_view function, int32_t status, std::span<Queue* const> queues) {
  int32_t failure = 0;
  for (Queue* queue : queues) failure = std::max(failure, std::exchange(queue->failure, 0));
  // Only Put can fail once it is queued, and the message bears its name.
  model::require_status(failure == 0 ? function : "aclnnInplacePut", status, failure);
}

}  // namespace fuzz
