// What the objects behind all kinds of descriptor share.
#pragma once

#include <algorithm>

#include "backend/backend.h"
#include "core/allocation.h"
#include "core/descriptor.h"
#include "core/handles.h"

namespace openaclnn::cpu {

[[gnu::cold]] Status dead_descriptor(Label label, HandleKind kind);

template <class Object>
Status find_descriptor(const void* handle, Label label, Object*& object) {
  object = find_handle<Object>(handle);
  return object != nullptr ? kOk : dead_descriptor(label, Object::kKind);
}

template <class Object>
Status destroy_descriptor(const void* handle, const char* name) {
  return handle == nullptr || take_handle<Object>(handle) ? kOk
                                                          : dead_descriptor({name}, Object::kKind);
}

// An array of numbers, or a list of handles.
template <class Item, HandleKind kOwnKind>
struct Sequence {
  static constexpr HandleKind kKind = kOwnKind;

  static void* create(const Item* given, uint64_t size) {
    auto sequence = std::make_unique<Sequence>(given != nullptr ? size : 0);
    const std::span copies = sequence->items.span();
    std::copy_n(given, copies.size(), copies.begin());
    return make_handle(std::move(sequence));
  }

  static Status get_size(const void* handle, const char* name, uint64_t* size) {
    TRY(require_pointer(name, handle));
    TRY(require_pointer("size", size));
    Sequence* sequence = nullptr;
    TRY(find_descriptor(handle, {name}, sequence));
    *size = sequence->items.span().size();
    return kOk;
  }

  explicit Sequence(uint64_t size) : items(size) {}
  Bytes bytes() const { return std::as_bytes(items.span()); }

  InlineArray<Item, 4> items;
};

template <class List, class Member>
Status destroy_list(const void* handle) {
  if (handle == nullptr) return kOk;
  const auto list = take_handle<List>(handle);
  if (!list) return dead_descriptor({"array"}, List::kKind);

  Status status = kOk;
  const std::span members = list->items.span();
  for (size_t i = 0; i < members.size(); ++i) {
    if (members[i] == nullptr || take_handle<Member>(members[i]) || !status.ok()) continue;
    status = invalid(
        "array[{}] was destroyed already or is listed twice, but a list owns its members", i);
  }
  return status;
}

using Tensor = Descriptor;
using TensorList = Sequence<const aclTensor*, HandleKind::list>;

}  // namespace openaclnn::cpu
