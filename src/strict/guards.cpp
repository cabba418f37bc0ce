#include "strict/guards.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <utility>

#include "strict/faults.h"
#include "strict/findings.h"

namespace openaclnn::strict {

struct Guard {
  ByteRange pages() const { return {begin, end}; }

  // They stay once the guard is lifted, for a handler that another thread has overtaken.
  std::atomic<uintptr_t> begin{0};
  std::atomic<uintptr_t> end{0};
  const char* call = nullptr;
  StreamName stream{};
  uint64_t turn = 0;
  bool is_closed = false;
};

namespace {

constinit std::array<Guard, 64> guards;
constinit std::atomic<size_t> guards_made{0};
constinit uint64_t turns_taken = 0;

bool protect(ByteRange pages, int access) {
  return mprotect(reinterpret_cast<void*>(pages.begin), pages.end - pages.begin, access) == 0;
}

void lower(Guard& guard) {
  guard.is_closed = true;
  protect(guard.pages(), PROT_NONE);
}

void lift(Guard& guard) {
  if (std::exchange(guard.is_closed, false)) protect(guard.pages(), PROT_READ | PROT_WRITE);
}

}  // namespace

uint64_t take_turn() { return ++turns_taken; }

void add_guard(ByteRange written, ByteRange block, uint64_t turn, const char* call,
               StreamName stream) {
  const auto page = static_cast<uintptr_t>(getpagesize());
  const uintptr_t last = written.end == block.end ? written.end + page - 1 : written.end;
  const ByteRange pages{(written.begin + page - 1) / page * page, last / page * page};
  if (pages.begin >= pages.end || !faults_are_explained()) return;
  Guard& guard = guards[guards_made++ % guards.size()];
  lift(guard);
  guard.end = 0;
  guard.call = call;
  guard.stream = stream;
  guard.turn = turn;
  guard.begin = pages.begin;
  guard.end = pages.end;
  lower(guard);
}

Unguarded::Unguarded(ByteRange range, uint64_t turn) {
  for (Guard& guard : guards) {
    if (!guard.is_closed || !guard.pages().meets(range)) continue;
    lift(guard);
    if (guard.turn > (latest_ != nullptr ? latest_->turn : turn)) latest_ = &guard;
  }
}

Unguarded::~Unguarded() {
  if (latest_ != nullptr && faults_are_explained()) lower(*latest_);
}

void forget_guards(ByteRange block) {
  for (Guard& guard : guards) {
    if (guard.pages().meets(block)) guard.end = 0;
  }
}

bool pass_guard(const void* address) {
  const size_t made = guards_made;
  for (size_t age = 1; age <= guards.size(); ++age) {
    const Guard& guard = guards[(made - age) % guards.size()];
    const ByteRange pages = guard.pages();
    if (!pages.meets(ByteRange::at(address, 1))) continue;
    Text text;
    text.format(
        "a race: it touched pinned memory at {} that a queued {} has yet to write; synchronise {} "
        "first",
        address, guard.call, guard.stream);
    report_finding("host code", text.view());
    return protect(pages, PROT_READ | PROT_WRITE);
  }
  return false;
}

}  // namespace openaclnn::strict
