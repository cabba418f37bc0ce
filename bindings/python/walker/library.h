// The functions of openaclnn/run.h. They come from the library's handle, and not from the linker:
// which copy to use is decided when the package is imported.
#pragma once

#include <dlfcn.h>
#include <pthread.h>

#include "interpreter.h"
#include "openaclnn/run.h"

namespace walker {

// Finds functions, and remembers one that is missing.
struct Symbols {
  void* handle;
  const char* missing = nullptr;

  template <class Function>
  void bind(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(handle, name));
    if (function == nullptr) missing = name;
  }
};

struct Library {
  decltype(&openaclnnRun) run;
  decltype(&openaclnnInferOutputs) infer_outputs;
  decltype(&openaclnnCopy) copy;
  decltype(&openaclnnCreateBuffer) create_buffer;
  decltype(&openaclnnDestroyBuffer) destroy_buffer;
  decltype(&openaclnnGetHostAddress) get_host_address;
  decltype(&openaclnnCreateStream) create_stream;
  decltype(&openaclnnSynchronizeStream) synchronize_stream;
  decltype(&openaclnnDestroyStream) destroy_stream;

  void find(Symbols& symbols) {
    symbols.bind(run, "openaclnnRun");
    symbols.bind(infer_outputs, "openaclnnInferOutputs");
    symbols.bind(copy, "openaclnnCopy");
    symbols.bind(create_buffer, "openaclnnCreateBuffer");
    symbols.bind(destroy_buffer, "openaclnnDestroyBuffer");
    symbols.bind(get_host_address, "openaclnnGetHostAddress");
    symbols.bind(create_stream, "openaclnnCreateStream");
    symbols.bind(synchronize_stream, "openaclnnSynchronizeStream");
    symbols.bind(destroy_stream, "openaclnnDestroyStream");
  }
};

// Lets `fork` and the exit wait for the calls in flight, so that neither meets half a result.
// Unlike std::shared_mutex, it does not let busy threads keep them waiting for ever.
class Gate {
 public:
  Gate() noexcept { reset(); }

  template <class Function>
  void pass(Function function) {
    // This fails only in the thread that has closed it, which may pass.
    const bool locked = pthread_rwlock_rdlock(&lock_) == 0;
    function();
    if (locked) pthread_rwlock_unlock(&lock_);
  }

  void close() { pthread_rwlock_wrlock(&lock_); }
  void open() { pthread_rwlock_unlock(&lock_); }

  void reset() {
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
#ifdef __GLIBC__
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
#endif
    pthread_rwlock_init(&lock_, &attributes);
    pthread_rwlockattr_destroy(&attributes);
  }

 private:
  pthread_rwlock_t lock_{};
};

}  // namespace walker
