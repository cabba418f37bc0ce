#include "runtime/system_files.h"

#include <cstdio>
#include <optional>
#include <utility>

namespace openaclnn::test {
namespace {

constinit std::optional<std::map<std::string, std::string>> pretended;
constinit std::optional<std::function<void()>> next_action;

FILE* open_file(const char* path, const char* mode) {
  if (next_action) {
    const std::function<void()> action = *next_action;
    next_action.reset();
    action();
  }
  if (pretended) {
    if (const auto file = pretended->find(path); file != pretended->end())
      return fmemopen(file->second.data(), file->second.size(), "r");
    if (std::string_view(path).starts_with("/sys/fs/cgroup")) return nullptr;
  }
  return fopen64(path, mode);
}

}  // namespace

void pretend_files(std::map<std::string, std::string> files) { pretended = std::move(files); }

void at_next_open(std::function<void()> action) { next_action = std::move(action); }

}  // namespace openaclnn::test

extern "C" FILE* fopen(const char* path, const char* mode) {
  return openaclnn::test::open_file(path, mode);
}
