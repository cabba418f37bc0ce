// A set of accesses to memory, searched by the bytes that they touch.
#pragma once

#include <array>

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
    Rows own_rows = {};
    // Of the whole subtree.
    Rows rows = {};
    uintptr_t end = 0;
    Tick latest = 0;
    bool has_one_lane = false;
  } links = {};
};

// Interval trees, balanced as treaps. The standard containers cannot keep facts about subtrees,
// which here let a search pass over all the work of one stream, or many columns, at once.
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
  Access*& root_for(const Access& access) { return roots_[access.lane % roots_.size()]; }

  // In one tree, the work of a few streams would be too mixed to pass over. With a tree for each, a
  // search would take as long as there are streams.
  std::array<Access*, 16> roots_{};
};

}  // namespace openaclnn::strict
