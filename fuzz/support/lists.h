// Checked calls that all kinds of list and array have in common.
#pragma once

#include <string_view>

#include "aclnn/acl_meta.h"
#include "support/pool.h"

namespace fuzz {

// Now and then makes one from NULL, or asks for one that is too long. Returns whether it did.
template <typename Sequence, typename Item, typename Object>
bool create_oddly(std::string_view name, Sequence* (*create)(const Item*, uint64_t),
                  Pool<Sequence*, Object>& pool, model::Choices& choices) {
  if (choices.one_in(8)) {
    pool.add(create(nullptr, choices.any<uint64_t>()), {});
    return true;
  }
  if (!choices.one_in(16)) return false;
  // Too long to allocate, so it must be refused before it is read.
  const Item item{};
  model::require_status(name, create(&item, UINT64_MAX >> choices.below(12)) == nullptr, true);
  return true;
}

template <typename List, typename Member, typename Object>
void create_any_list(std::string_view name, List* (*create)(const Member* const*, uint64_t),
                     Pool<List*, std::vector<Member*>>& lists, Pool<Member*, Object>& candidates,
                     model::Choices& choices) {
  if (create_oddly(name, create, lists, choices)) return;
  std::vector<Member*> members(choices.below(5));
  for (Member*& member : members) member = candidates.pick(choices).handle;
  lists.add(create(members.data(), members.size()), members);
}

template <typename Sequence, typename Object>
void read_size(std::string_view name, aclnnStatus (*get)(const Sequence*, uint64_t*),
               Pick<Sequence*, Object> sequence, uint64_t expected, model::Choices& choices) {
  uint64_t size = 0;
  uint64_t* output = choices.one_in(16) ? nullptr : &size;
  const bool done = Refusals()
                        .when(sequence.is_null() || output == nullptr, ACLNN_ERR_PARAM_NULLPTR)
                        .when(sequence.is_bad(), ACLNN_ERR_PARAM_INVALID)
                        .require(name, get(sequence.handle, output));
  model::require(size == (done ? expected : 0), "a size is the number of items that were given");
}

template <typename List, typename Member, typename Object>
void destroy_with_members(std::string_view name, aclnnStatus (*destroy)(const List*), List* handle,
                          Pool<List*, std::vector<Member*>>& lists,
                          Pool<Member*, Object>& members) {
  const auto list = lists.find(handle);
  Refusals refusals;
  refusals.when(list.is_bad(), ACLNN_ERR_PARAM_INVALID);
  for (Member* member : list.object == nullptr ? std::vector<Member*>{} : *list.object) {
    refusals.when(members.find(member).is_bad(), ACLNN_ERR_PARAM_INVALID);
    members.kill(member);
  }
  refusals.require(name, destroy(handle));
  lists.kill(handle);
}

}  // namespace fuzz
