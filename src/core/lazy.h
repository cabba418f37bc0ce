// Objects that are made at their first use.
//
// Not function-local statics: if fork() comes while another thread makes one, its guard stays
// locked in the child. glibc's pthread_once starts again there.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstddef>
#include <new>

namespace openaclnn {

template <class T>
T make_default() {
  return T();
}

template <class T, T (*make)()>
class Lazy {
 public:
  [[gnu::always_inline]] static T& get() {
    if (!made_.load(std::memory_order_acquire)) make_once();
    return *std::launder(reinterpret_cast<T*>(storage_));
  }

 private:
  [[gnu::cold, gnu::noinline]] static void make_once() noexcept {
    constinit static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] { new (storage_) T(make()); });
    made_.store(true, std::memory_order_release);
  }

  alignas(T) constinit inline static std::byte storage_[sizeof(T)]{};
  constinit inline static std::atomic<bool> made_{false};
};

// The one T that `make` gives, which must not throw. It is never destroyed, so that other threads
// and other libraries' destructors can still call us during exit().
template <class T, T (*make)() = make_default<T>>
[[gnu::always_inline]] inline T& lazy() {
  return Lazy<T, make>::get();
}

}  // namespace openaclnn
