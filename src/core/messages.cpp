#include "core/messages.h"

#include <array>
#include <cstdio>
#include <cstring>
#include <utility>

#include "core/cancellation.h"

namespace openaclnn {
namespace {

constexpr size_t kCapacity = 4000;

struct Mailbox {
  std::array<char, kCapacity> unread{};  // Each line ends in '\n'.
  std::array<char, kCapacity> taken{};
  size_t size = 0;
  bool passed_over = false;
};

constinit thread_local Mailbox mailbox;

}  // namespace

void leave_message(std::string_view line) {
  if (line.size() >= kCapacity) line.remove_prefix(line.size() - (kCapacity - 1));
  std::string_view kept(mailbox.unread.data(), mailbox.size);
  while (kept.size() + line.size() >= kCapacity) kept.remove_prefix(kept.find('\n') + 1);

  char* const start = mailbox.unread.data();
  std::memmove(start, kept.data(), kept.size());
  mailbox.size = kept.size() + line.copy(start + kept.size(), line.size());
  mailbox.unread[mailbox.size++] = '\n';
}

void pass_over_messages() { mailbox.passed_over = true; }

void drop_passed_messages() {
  if (std::exchange(mailbox.passed_over, false)) mailbox.size = 0;
}

const char* take_messages() {
  if (mailbox.size == 0) return nullptr;
  std::memcpy(mailbox.taken.data(), mailbox.unread.data(), mailbox.size);
  mailbox.taken[mailbox.size - 1] = '\0';
  mailbox.size = 0;
  return mailbox.taken.data();
}

void print(const Text& line) {
  const NoCancellation uncancelled;
  std::fprintf(stderr, "openaclnn: %s\n", line.c_str());
}

}  // namespace openaclnn
