#include "ledger.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <utility>

namespace standin {
namespace {

int from_environment(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::stoi(value) : otherwise;
}

struct Ledger {
  std::recursive_mutex mutex;
  std::map<const void*, Kind> live;
  bool lost_kernels = false;
  bool accepts_unknown = false;
  Words last_unknown_call;
  Activity activity;

  int64_t calls_to_skip = -1;
  int failure = 0;
  const char* function_to_fail = nullptr;
  const char* function_failed = nullptr;

  int lacking = from_environment("STANDIN_LACKS_DTYPE", ACL_DT_UNDEFINED);
  uint64_t workspace_padding = 0;
};

// Never destroyed: bindings release their objects while the process exits.
Ledger& ledger() {
  static auto* const instance = new Ledger;
  return *instance;
}

thread_local std::string unread_messages;
thread_local std::string read_messages;

[[gnu::destructor]] void check_leaks() {
  if (from_environment("STANDIN_CHECK_LEAKS", 0) == 0) return;
  const LiveObjects left = live_objects();
  if (left.tensors + left.lists + left.values + left.executors == 0) return;
  crash("leaked " + std::to_string(left.tensors) + " tensors, " + std::to_string(left.lists) +
        " lists, " + std::to_string(left.values) + " scalars or arrays and " +
        std::to_string(left.executors) + " executors");
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock() { return std::unique_lock(ledger().mutex); }

void crash(const std::string& cause) {
  std::fprintf(stderr, "stand-in: %s\n", cause.c_str());
  std::abort();
}

int refuse(int status, const std::string& message) {
  unread_messages += "stand-in: " + message + "\n";
  return status;
}

const char* take_messages() {
  // Unlike assigning, this frees the old text, which a count of leaks would otherwise see.
  std::exchange(unread_messages, {}).swap(read_messages);
  return read_messages.empty() ? nullptr : read_messages.c_str();
}

void fail_call(int64_t skip, int status, const char* function) {
  const auto held = lock();
  ledger().calls_to_skip = skip;
  ledger().failure = status;
  ledger().function_to_fail = function;
  ledger().function_failed = nullptr;
}

const char* stop_failing() {
  const auto held = lock();
  ledger().calls_to_skip = -1;
  return std::exchange(ledger().function_failed, nullptr);
}

int injected_failure(const char* function) {
  const auto held = lock();
  Ledger& books = ledger();
  if (books.calls_to_skip < 0) return 0;
  if (books.function_to_fail != nullptr && std::strcmp(function, books.function_to_fail) != 0) {
    return 0;
  }
  if (books.calls_to_skip-- > 0) return 0;
  books.function_failed = function;
  return refuse(books.failure, std::string(function) + " failed on demand");
}

void remember(Kind kind, const void* object) {
  const auto held = lock();
  ledger().live.emplace(object, kind);
}

void forget(Kind kind, const void* object) {
  const auto held = lock();
  if (!is_live(kind, object)) crash("double free, or free of a foreign handle");
  ledger().live.erase(object);
}

bool is_live(Kind kind, const void* object) {
  const auto held = lock();
  const auto found = ledger().live.find(object);
  return found != ledger().live.end() && found->second == kind;
}

void lose_kernels(bool lost) {
  const auto held = lock();
  ledger().lost_kernels = lost;
}

bool has_lost_kernels() {
  const auto held = lock();
  return ledger().lost_kernels;
}

void accept_unknown_operators(bool accept) {
  const auto held = lock();
  ledger().accepts_unknown = accept;
}

bool accepts_unknown_call(Words arguments) {
  const auto held = lock();
  ledger().last_unknown_call = std::move(arguments);
  return ledger().accepts_unknown;
}

Words last_unknown_call() {
  const auto held = lock();
  return ledger().last_unknown_call;
}

LiveObjects live_objects() {
  const auto held = lock();
  LiveObjects objects;
  for (const auto& [object, kind] : ledger().live) {
    objects.tensors += kind == Kind::tensor;
    objects.lists += kind == Kind::list;
    objects.values += kind == Kind::values;
    objects.executors += kind == Kind::executor;
    objects.blocks += kind == Kind::block;
  }
  return objects;
}

void count(int64_t Activity::* what, int64_t amount) {
  const auto held = lock();
  ledger().activity.*what += amount;
}

Activity activity() {
  const auto held = lock();
  return ledger().activity;
}

int device_count() { return from_environment("STANDIN_DEVICES", 1); }

void lack_dtype(aclDataType dtype) { ledger().lacking = dtype; }

bool lacks(aclDataType dtype) { return dtype == ledger().lacking; }

void pad_workspace(uint64_t bytes) { ledger().workspace_padding = bytes; }

uint64_t workspace_padding() { return ledger().workspace_padding; }

}  // namespace standin
