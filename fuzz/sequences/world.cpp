#include "sequences/world.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace fuzz {

using model::require_status;

Refusals World::on_stream(const StreamPick& stream, int32_t if_bad) const {
  const bool is_foreign = stream.object != nullptr && (*stream.object)->context != current_context;
  return in_context()
      .when(stream.is_bad(), if_bad)
      .when(strict && is_foreign, ACL_ERROR_RT_STREAM_CONTEXT);
}

std::vector<aclrtContext> World::open_contexts() const {
  std::vector<aclrtContext> open;
  for (const auto& context : contexts.live()) {
    if (context.handle != default_context || device_uses > 0) open.push_back(context.handle);
  }
  return open;
}

StreamPick World::pick_stream() {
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
  const size_t size = block.bytes.size();
  if (block.space == model::Space::device) {
    CHECKED_CALL(Refusals(), aclrtMemcpy, block.pointer(), size, block.bytes.data(), size,
                 ACL_MEMCPY_HOST_TO_DEVICE);
  } else {
    std::memcpy(block.pointer(), block.bytes.data(), size);
  }
}

void World::fill_with_noise(model::Block& block) {
  model::fill_with_noise(block.bytes, random);
  upload(block);
}

void World::read_settled(uintptr_t address, std::span<uint8_t> bytes,
                         const Bytes& unsettled) const {
  if (current_context == nullptr) return;
  const size_t size = bytes.size();
  if (!meet({{address, model::Wide{address} + size}}, unsettled)) {
    CHECKED_CALL(Refusals(), aclrtMemcpy, bytes.data(), size, reinterpret_cast<void*>(address),
                 size, ACL_MEMCPY_DEVICE_TO_HOST);
    return;
  }
  Bytes gaps = unsettled;
  std::ranges::sort(gaps, {}, &model::Interval::begin);
  const auto clamped = [&](model::Wide place) {
    return static_cast<size_t>(std::clamp<model::Wide>(place - address, 0, size));
  };
  size_t done = 0;
  const auto read_up_to = [&](size_t end) {
    if (done < end) read_settled(address + done, bytes.subspan(done, end - done), {});
  };
  for (const model::Interval& gap : gaps) {
    read_up_to(clamped(gap.begin));
    done = std::max(done, clamped(gap.end));
  }
  read_up_to(size);
}

void World::require_wait(std::string_view function, int32_t status,
                         const std::vector<Queue*>& queues, std::optional<TaskId> goal) {
  Verdict verdict;
  for (const Queue* queue : queues) add(verdict, timeline.wait_for(goal.value_or(queue->last)));
  if (!verdict.empty()) timeline.open_outcome.emplace();
  for (Queue* queue : queues) add(verdict, std::exchange(queue->failure, {}));
  require_verdict(function, status, verdict);
}

bool World::require_queued(int32_t status, const Refusals& refusals, const StreamPick& stream,
                           Task task, int32_t race_status) {
  const std::string call = task.call;
  if (!refusals.none()) return refusals.require(call, status);
  return require_verdict(call, status,
                         timeline.submit(**stream.object, std::move(task), race_status));
}

void World::follow_library() {
  if (!timeline.open_outcome) return;
  const Verdict expected = *timeline.open_outcome;
  aclrtContext temporary = nullptr;
  require_status("aclrtCreateContext", aclrtCreateContext(&temporary, 0), 0);
  bool is_reported = expected.empty();
  const auto finish = [&](aclrtStream stream) {
    const aclError status = aclrtSynchronizeStream(stream);
    const std::string message = take_message();
    is_reported |= std::ranges::any_of(expected, [&](const Report& report) {
      return report.status == status && report.is_told_by(message);
    });
  };
  for (const auto& stream : streams.live()) finish(stream.handle);
  for (aclrtContext context : open_contexts()) {
    require_status("aclrtSetCurrentContext", aclrtSetCurrentContext(context), 0);
    finish(nullptr);
  }
  model::require(is_reported, "some stream reports one of:" + describe(expected));
  timeline.start_afresh();
  arena.download();
  forget_virtual_contents(*this);
  aclrtContext restored = current_context != nullptr ? current_context : temporary;
  require_status("aclrtSetCurrentContext", aclrtSetCurrentContext(restored), 0);
  require_status("aclrtDestroyContext", aclrtDestroyContext(temporary), 0);
}

}  // namespace fuzz
