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
#include "sequences/queues.h"
#include "support/descriptors.h"

namespace fuzz {

struct Event {
  // 0 for aclrtCreateEvent.
  uint32_t flags;
  std::shared_ptr<Mark> latest = nullptr;
  // A wait that precedes any record is for this one.
  std::shared_ptr<Mark> next = std::make_shared<Mark>();
};

// A call's attributes, and the handles to pass with them.
struct Arguments {
  model::Call call;
  std::vector<void*> handles;
};

struct Executor {
  model::Call call;
  // The descriptor that each operand was made from.
  Members origins;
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
  World(model::Choices& source, bool is_strict) : choices(source), strict(is_strict) {}

  template <typename T>
  T* or_null(T* pointer) {
    return choices.one_in(32) ? nullptr : pointer;
  }

  // The start of the refusals of any call that needs a current context.
  Refusals in_context() const {
    return Refusals().when(current_context == nullptr, ACL_ERROR_RT_CONTEXT_NULL);
  }

  // NULL is the current context's default stream.
  Pick<aclrtStream, Queue*> pick_stream();

  // In a block, at its end, in one that was freed, or NULL.
  uintptr_t pick_address();

  // Fills a block behind the library's back, which is safe as nothing is queued on a new one.
  static void upload(const model::Block& block);
  void fill_with_noise(model::Block& block);

  model::Choices& choices;
  const bool strict;
  Queues queues{strict};
  model::Arena arena;
  model::Random random{0};
  std::vector<uintptr_t> freed;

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

// Makes several calls, since it takes three before anything is mapped.
void use_virtual_memory(World& w);
// No work may be queued.
void release_virtual_memory(World& w);

// Checks a call that waited for `queues`: it must report a failure among them, once.
void require_wait(std::string_view function, int32_t status, std::span<Queue* const> queues);

}  // namespace fuzz
