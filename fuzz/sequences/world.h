// The model of the whole runtime, for one sequence of calls.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "acl/acl.h"
#include "model/arena.h"
#include "model/call.h"
#include "model/refusals.h"
#include "model/values.h"
#include "sequences/timeline.h"
#include "support/descriptors.h"

namespace fuzz {

// What happens to an event from one reset to the next.
struct Round {
  TaskId reset = 0;  // Only that of an external event is a task.
  std::shared_ptr<Mark> mark = nullptr;  // What a wait is for.
};

struct Event {
  // 0 for aclrtCreateEvent.
  uint32_t flags;
  std::vector<Round> rounds = {{}};
  // The last record, unless a reset has followed.
  std::optional<TaskId> latest = {};
};

using EventPick = Pick<aclrtEvent, Event>;
using StreamPick = Pick<aclrtStream, Queue*>;

// A call's attributes, and the handles to pass with them.
struct Arguments {
  model::Call call;
  std::vector<void*> handles;
};

struct Executor {
  model::Call call;
  // The descriptor that each operand was made from.
  Members origins;
  std::vector<aclTensorList*> lists;
  uint64_t workspace_size;
  bool repeatable = false;
};

// Virtual memory is too large to copy. The model keeps the first and last byte of each granule.
struct Physical {
  std::vector<std::array<std::optional<uint8_t>, 2>> edges;
  bool is_mapped = false;
};

struct Granule {
  std::shared_ptr<Physical> physical;  // If it is mapped.
  size_t position = 0;  // In that.
};

struct Reservation {
  uintptr_t address;
  std::vector<Granule> granules;
};

// Contexts and streams are known by their queues.
struct World {
  World(model::Choices& source, bool is_strict, Tally& tally)
      : choices(source), strict(is_strict), timeline(is_strict, tally) {}

  template <typename T>
  T* or_null(T* pointer) {
    return choices.one_in(32) ? nullptr : pointer;
  }

  // The start of the refusals of any call that needs a current context.
  Refusals in_context() const {
    return Refusals().when(current_context == nullptr, ACL_ERROR_RT_CONTEXT_NULL);
  }

  // For a call that queues work.
  Refusals on_stream(const StreamPick& stream, int32_t if_bad = ACL_ERROR_RT_INVALID_HANDLE) const;

  std::vector<aclrtContext> open_contexts() const;

  // NULL is the current context's default stream.
  StreamPick pick_stream();

  // In a block, at its end, in one that was freed, or NULL.
  uintptr_t pick_address();

  // For a new block.
  static void upload(const model::Block& block);
  void fill_with_noise(model::Block& block);

  // Reads device memory, but for the unsettled bytes; or nothing, if that needs a context.
  void read_settled(uintptr_t address, std::span<uint8_t> bytes, const Bytes& unsettled) const;

  // Checks a call that waited for these queues, or only up to one task. It must report a failure
  // among them once, or else that it could never end.
  void require_wait(std::string_view function, int32_t status, const std::vector<Queue*>& queues,
                    std::optional<TaskId> goal = {});

  // Checks a call that queues a task unless it is refused, and returns whether it did.
  bool require_queued(int32_t status, const Refusals& refusals, const StreamPick& stream, Task task,
                      int32_t race_status = ACL_ERROR_RT_PARAM_INVALID);

  // Where the library had a choice, it finishes all its work, and the model goes on from there.
  void follow_library();

  model::Choices& choices;
  const bool strict;
  Timeline timeline;
  model::Arena arena;
  model::Random random{0};
  std::vector<uintptr_t> freed;
  uintptr_t shared_block = 0;
  std::vector<model::Tensor> views;  // Of that.

  AllHandles all;
  Pool<aclrtContext, Queue*> contexts{all};
  Pool<aclrtStream, Queue*> streams{all};
  Pool<aclrtEvent, Event> events{all};
  Pool<aclOpExecutor*, Executor> executors{all};
  Descriptors descriptors{all};
  std::vector<Arguments> prepared;

  aclrtContext default_context = nullptr;
  aclrtContext current_context = nullptr;
  int device_uses = 0;
  bool device_was_set = false;

  Pool<aclrtDrvMemHandle, std::shared_ptr<Physical>> physical{all};
  std::vector<Reservation> reservations;
};

// Makes one call, or a few, checks the outcome, and updates the model.
using Step = void (*)(World&);

std::span<const Step> device_steps();
std::span<const Step> stream_steps();
std::span<const Step> memory_steps();
std::span<const Step> executor_steps();
std::span<const Step> race_steps();

// Parts of steps, which choose whatever they are not given.
void call_operator(World& w, const model::Call& call, const StreamPick& stream);
void copy_bytes(World& w, uintptr_t to, size_t room, uintptr_t from, size_t size,
                aclrtMemcpyKind kind);
void fill_bytes(World& w, uintptr_t to, size_t room, size_t size, bool is_async,
                const StreamPick& stream);
void query_stream(World& w, const StreamPick& stream);
void record_event(World& w, const EventPick& event, const StreamPick& stream);
void reset_event(World& w, const EventPick& event, const StreamPick& stream);
void wait_for_event(World& w, const EventPick& event, const StreamPick& stream);

// Makes several calls, since it takes three before anything is mapped.
void use_virtual_memory(World& w);
// No work may be queued.
void release_virtual_memory(World& w);
void forget_virtual_contents(World& w);

}  // namespace fuzz
