// The caller's arguments, checked, with each array as a view.
#pragma once

#include <array>
#include <memory_resource>
#include <span>

#include "core/operator.h"
#include "core/view.h"
#include "openaclnn/run.h"
#include "run/memory.h"
#include "run/names.h"

namespace openaclnn::runner {

class Call {
 public:
  // To infer, an array needs no memory, and an output needs only its `forms`.
  enum class Purpose : bool { run, infer };

  explicit Call(const Operator& op) : op_(&op) {}

  Status read(const openaclnnArgument* arguments, uint64_t count, Purpose purpose);
  // Puts another array in the place of the one at a position.
  Status replace(size_t position, const openaclnnArray& array);

  // For all that lives no longer than the call. A small call takes nothing from the heap for that.
  std::pmr::memory_resource* arena() const { return &arena_; }
  const Operator& op() const { return *op_; }
  // These take the position of a parameter.
  const openaclnnArgument& given(size_t position) const { return arguments_[position]; }
  Views views(size_t position) const {
    return {views_ + firsts_[position], views_ + firsts_[position + 1]};
  }
  bool is_omitted(size_t position) const {
    return given(position).arrays == nullptr && given(position).forms != nullptr;
  }

  // Visits each array that has elements, with its memory, which is nullptr for the host's.
  void for_each_array(FunctionRef<void(View&, const Declaration&, Memory*)> visit);
  Memory* memory_of(const View& view) const { return memories_[&view - views_]; }
  Label label(const View& view) const;

 private:
  Status read_array(const openaclnnArray& array, Label label, Purpose purpose, size_t index);
  DType guess_dtype(size_t position, size_t member) const;
  template <class T>
  T* allocate(size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
    return static_cast<T*>(arena_.allocate(count * sizeof(T), alignof(T)));
  }

  const Operator* op_;
  const openaclnnArgument* arguments_ = nullptr;
  std::array<std::byte, 2048> first_memory_;
  mutable std::pmr::monotonic_buffer_resource arena_{first_memory_.data(), first_memory_.size(),
                                                     std::pmr::new_delete_resource()};
  size_t* firsts_ = nullptr;  // Of each parameter's views, and then their end.
  View* views_ = nullptr;
  Memory** memories_ = nullptr;
};

inline void describe(const View& view, openaclnnForm& form) {
  form.dtype = view.dtype;
  form.rank = view.rank;
  std::ranges::transform(view.axes(), form.shape, &Axis::extent);
}

}  // namespace openaclnn::runner
