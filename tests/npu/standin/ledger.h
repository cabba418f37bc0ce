// The stand-in's books: live objects, activity, messages and injected failures.
#pragma once

#include <mutex>
#include <string>

#include "control.h"

namespace standin {

// Guards all of the stand-in's state. It is never held over a call of a public name, which may
// pass through the library under test.
std::unique_lock<std::recursive_mutex> lock();

// For misuse that would crash the vendor's libraries or corrupt their memory.
[[noreturn]] void crash(const std::string& cause);

// Leaves a message for aclGetRecentErrMsg and returns `status`.
int refuse(int status, const std::string& message);
const char* take_messages();

// The status that a test wants this call to fail with, or 0.
int injected_failure(const char* function);

#define STANDIN_MAY_FAIL() \
  if (const int injected = standin::injected_failure(__func__)) return injected

#define STANDIN_TRY(call) \
  if (const int failure = (call)) return failure

// Opens a public function: it may fail on demand, and refuses with `status` unless `valid` holds.
#define STANDIN_ENTER(valid, status)      \
  STANDIN_MAY_FAIL();                     \
  if (const bool holds = (valid); !holds) \
  return standin::refuse(status, std::string(__func__) + " needs " #valid)

enum class Kind { tensor, list, values, executor, block, context, stream, event };

void remember(Kind kind, const void* object);
void forget(Kind kind, const void* object);
bool is_live(Kind kind, const void* object);

void count(int64_t Activity::* what, int64_t amount = 1);

int device_count();
bool lacks(aclDataType dtype);
uint64_t workspace_padding();
bool has_lost_kernels();
// Notes the arguments, and tells whether to accept the call.
bool accepts_unknown_call(Words arguments);

}  // namespace standin
