// The handles that an input has made, live and dead, beside what the model knows of each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <vector>

#include "model/choices.h"
#include "model/refusals.h"

namespace fuzz {

using model::Refusals;

// An argument for a call: any number at all, with the object behind it if it is a live handle.
template <typename Pointer, typename Object>
struct Pick {
  Pointer handle;
  Object* object;

  bool is_null() const { return handle == nullptr; }
  bool is_bad() const { return handle != nullptr && object == nullptr; }
};

// Every handle of every kind, to draw handles of the wrong kind from.
using AllHandles = std::vector<void*>;

template <typename Pointer, typename Object>
class Pool {
 public:
  using Entry = Pick<Pointer, Object>;

  explicit Pool(AllHandles& all) : all_(all) {}

  Entry add(Pointer handle, Object object) {
    model::require(handle != nullptr && std::find(all_.begin(), all_.end(), handle) == all_.end(),
                   "a new handle differs from NULL and from every earlier one");
    all_.push_back(handle);
    return entries_.emplace_back(Entry{handle, &objects_.emplace_back(std::move(object))});
  }

  void kill(Pointer handle) {
    for (Entry& entry : entries_) {
      if (entry.handle == handle) entry.object = nullptr;
    }
  }

  Entry find(const void* handle) const {
    for (const Entry& entry : entries_) {
      if (entry.handle == handle) return entry;
    }
    return {static_cast<Pointer>(const_cast<void*>(handle)), nullptr};
  }

  // Mostly a recent handle of this kind, live or dead; else NULL, another kind, or an address.
  Entry pick(model::Choices& choices) {
    const uint64_t kind = choices.below(32);
    if (kind == 31) return find(this);
    if (kind == 30 && !all_.empty()) return find(choices.among(all_));
    if (kind >= 28 || entries_.empty()) return find(nullptr);
    const size_t age = kind < 12 ? 0 : choices.below(entries_.size());
    return entries_[entries_.size() - 1 - age];
  }

  std::vector<Entry> live() const {
    std::vector<Entry> result = entries_;
    std::erase_if(result, [](const Entry& entry) { return entry.object == nullptr; });
    return result;
  }

 private:
  AllHandles& all_;
  std::vector<Entry> entries_;
  std::deque<Object> objects_;
};

}  // namespace fuzz
