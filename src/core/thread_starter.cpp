#include "core/thread_starter.h"

#include <link.h>

#include <initializer_list>

#include "core/cancellation.h"
#include "core/cores.h"

namespace openaclnn {
namespace {

constinit size_t stack_bytes = size_t{1} << 20;

// glibc takes the program's thread-local storage out of each stack. That part is fixed at start-up.
[[gnu::constructor(101)]] void add_thread_local_storage() {
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t, void*) {
        for (int i = 0; i < module->dlpi_phnum; ++i) {
          const auto& segment = module->dlpi_phdr[i];
          if (segment.p_type == PT_TLS) stack_bytes += segment.p_memsz + 2 * segment.p_align;
        }
        return 0;
      },
      nullptr);
}

}  // namespace

ThreadStarter::ThreadStarter() : cores_(cores_of_process()) {
  // Signals are for the program's own threads. A new thread inherits this mask.
  sigset_t all;
  sigfillset(&all);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&all, fault);
  pthread_sigmask(SIG_SETMASK, &all, &callers_signals_);
}

ThreadStarter::~ThreadStarter() { pthread_sigmask(SIG_SETMASK, &callers_signals_, nullptr); }

bool ThreadStarter::start(pthread_t& thread, void* (*main)(void*), void* argument) const {
  const NoCancellation uncancelled;  // Naming a thread writes to /proc.
  pthread_attr_t attributes;
  if (pthread_getattr_default_np(&attributes) != 0) return false;
  pthread_attr_setstacksize(&attributes, stack_bytes);
  const bool started = pthread_create(&thread, &attributes, main, argument) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) return false;
  pthread_setname_np(thread, kWorkerName);
  // Not an attribute, whose refusal by a sandbox would cost us the thread.
  pthread_setaffinity_np(thread, sizeof cores_, &cores_);
  return true;
}

}  // namespace openaclnn
