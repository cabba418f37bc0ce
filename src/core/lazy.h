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

// The one T that `make` gives, which must not throw. It is never destroyed, so that other threads
// and other libraries' destructors can still call us during exit().
template <class T, T (*make)() = make_default<T>>
T& lazy() {
  alignas(T) constinit static std::byte storage[sizeof(T)]{};
  constinit static std::atomic<bool> made{false};
  if (!made.load(std::memory_order_acquire)) [[unlikely]] {
    constinit static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] { new (storage) T(make()); });
    made.store(true, std::memory_order_release);
  }
  return *std::launder(reinterpret_cast<T*>(storage));
}

}  // namespace openaclnn
