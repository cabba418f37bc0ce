#include "strict/backtrace.h"

#include <dlfcn.h>
#include <unwind.h>

#include <array>
#include <span>

#include "core/locks.h"

namespace openaclnn::strict {
namespace {

struct Frames {
  std::array<const void*, 24> addresses{};
  size_t count = 0;
};

// Not backtrace(), which does not tell the frame that a signal has interrupted.
_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* argument) {
  Frames& frames = *static_cast<Frames*>(argument);
  int was_interrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  if (was_interrupted != 0) frames.count = 0;
  // A return address may belong to the next line.
  frames.addresses[frames.count++] =
      reinterpret_cast<const void*>(address - (was_interrupted != 0 ? 0 : 1));
  return frames.count < frames.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

void write_callers(Text& text) {
  constexpr int kMostShown = 5;
  // A longer name is left out, since a part of one cannot be demangled.
  constexpr size_t kLongestName = 100;
  Frames frames;
  _Unwind_Backtrace(add_frame, &frames);
  const UsingLoader loader;
  Dl_info own{};
  dladdr(reinterpret_cast<const void*>(&add_frame), &own);
  int shown = 0;
  for (const void* address : std::span(frames.addresses.data(), frames.count)) {
    Dl_info found{};
    if (dladdr(address, &found) == 0 || found.dli_fbase == own.dli_fbase) continue;
    text.append("\t");
    if (found.dli_sname != nullptr && std::string_view(found.dli_sname).size() <= kLongestName)
      text.format("{} ", found.dli_sname);
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(found.dli_fbase);
    text.format("({}+{})", found.dli_fname, reinterpret_cast<const void*>(offset));
    if (++shown == kMostShown) break;
  }
}

}  // namespace openaclnn::strict
