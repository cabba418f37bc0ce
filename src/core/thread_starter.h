// Starts the library's threads so that they do not take after whichever thread happens to call.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <csignal>

namespace openaclnn {

inline constexpr const char* kWorkerName = "openaclnn";

// Its threads take no signals, may run on all cores of the process, and have a stack of at least
// 1 MiB besides their thread-local storage.
class ThreadStarter {
 public:
  ThreadStarter();
  ThreadStarter(const ThreadStarter&) = delete;
  ThreadStarter& operator=(const ThreadStarter&) = delete;
  ~ThreadStarter();

  // False if the system has no thread to give.
  bool start(pthread_t& thread, void* (*main)(void*), void* argument) const;

 private:
  cpu_set_t cores_;
  sigset_t callers_signals_{};
};

}  // namespace openaclnn
