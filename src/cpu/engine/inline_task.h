// A small callable, held by value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace openaclnn::cpu {

// Each pointer that a worker follows into the caller's memory is a miss in its own cache, and a
// few of those take as long as a small job. An InlineTask travels with the signal that starts the
// worker.
class InlineTask {
 public:
  InlineTask() = default;  // Only to be assigned to.

  template <class Callable>
  InlineTask(const Callable& callable)
      : invoke_([](const std::byte* held, int64_t index) {
          (*std::launder(reinterpret_cast<const Callable*>(held)))(index);
        }) {
    static_assert(sizeof(Callable) <= sizeof held_ && alignof(Callable) <= alignof(InlineTask) &&
                  std::is_trivially_copy_constructible_v<Callable> &&
                  std::is_trivially_destructible_v<Callable>);
    new (held_) Callable(callable);
  }

  void operator()(int64_t index) const { invoke_(held_, index); }

 private:
  void (*invoke_)(const std::byte*, int64_t);
  std::byte held_[104];
};

}  // namespace openaclnn::cpu
