// A set of accesses to memory, searched by the bytes that they touch.
#pragma once

#include "core/function_ref.h"
#include "core/text.h"
#include "strict/clock.h"
#include "strict/footprint.h"

namespace openaclnn::strict {

class AccessIndex;
class Stream;

struct Access {
  Footprint footprint;
  bool writes;
  Label label;

  // Of the task that makes it.
  const char* call = nullptr;
  const Stream* stream = nullptr;
  Lane lane = 0;
  Tick tick = 0;

  // An index links the accesses themselves, so it never allocates. They do not move meanwhile.
  struct Links {
    AccessIndex* index = nullptr;
    Access* left = nullptr;
    Access* right = nullptr;
    // Of the whole subtree.
    uintptr_t end = 0;
    Tick latest = 0;
    bool has_one_lane = false;
  } links = {};
};

// An interval tree, balanced as a treap. The standard containers cannot keep facts about subtrees,
// which here let a search pass over all the work of one stream at once.
class AccessIndex {
 public:
  // Whether the tasks of a lane up to a tick are of no interest.
  using Skips = FunctionRef<bool(Lane, Tick)>;

  void insert(Access& access);
  // From whichever index has it, if any.
  static void erase(Access& access);

  // One that shares a byte with the footprint, or nullptr.
  const Access* find(const Footprint& footprint, Skips skips) const;
  const Access* find(const Footprint& footprint) const {
    return find(footprint, [](Lane, Tick) { return false; });
  }

  // Erases those with the very range of `later` that it covers: of every lane if it writes, and
  // otherwise of its own.
  void erase_covered_by(const Access& later);

 private:
  Access* root_ = nullptr;
};

}  // namespace openaclnn::strict
