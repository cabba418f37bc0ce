#include "core/cores.h"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>

#include "core/cancellation.h"
#include "core/system_file.h"
#include "core/text.h"

namespace openaclnn {
namespace {

constexpr int64_t kNoQuota = INT64_MAX;

enum class CgroupVersion : uint8_t { v1, v2 };

bool lists_cpu(std::string_view controllers) {
  while (!controllers.empty()) {
    if (take_field(controllers, ',') == "cpu") return true;
  }
  return false;
}

int64_t number_in(std::string_view folder, const char* file, int field = 0) {
  Text path;
  path.format("{}/{}", folder, file);
  int64_t number = -1;
  for_each_line(path.c_str(), [&](std::string_view line) {
    for (int skipped = 0; skipped < field; ++skipped) take_field(line);
    number = leading_number(line);
  });
  return number;
}

// In whole cores. No limit reads as "max" or -1.
int64_t quota_in(std::string_view folder, CgroupVersion version) {
  const bool v2 = version == CgroupVersion::v2;
  const int64_t quota = number_in(folder, v2 ? "cpu.max" : "cpu.cfs_quota_us");
  if (quota <= 0) return kNoQuota;
  const int64_t period =
      v2 ? number_in(folder, "cpu.max", 1) : number_in(folder, "cpu.cfs_period_us");
  return period > 0 ? (quota - 1) / period + 1 : kNoQuota;
}

// The least quota of a cgroup and those above it, as far as one line of mountinfo shows them:
// "ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS".
int64_t quota_under_mount(std::string_view mount, std::string_view group, CgroupVersion version) {
  for (int skipped = 0; skipped < 3; ++skipped) take_field(mount);
  const std::string_view root = take_field(mount);
  const std::string_view point = take_field(mount);
  const bool fits = version == CgroupVersion::v2
                        ? mount.find(" - cgroup2 ") != std::string_view::npos
                        : mount.find(" - cgroup ") != std::string_view::npos &&
                              lists_cpu(mount.substr(mount.rfind(' ') + 1));
  if (!fits || !group.starts_with(root)) return kNoQuota;
  // A container's mount may start at its own cgroup.
  if (root != "/") group.remove_prefix(root.size());
  if (!group.empty() && group.front() != '/') return kNoQuota;

  for (int64_t least = kNoQuota;; group = group.substr(0, group.rfind('/'))) {
    Text folder;
    folder.format("{}{}", point, group);
    least = std::min(least, quota_in(folder.view(), version));
    if (group.empty()) return least;
  }
}

int64_t quota_of_process() {
  int64_t least = kNoQuota;
  // Each line is "ID:CONTROLLERS:PATH", with no controllers for version 2.
  for_each_line("/proc/self/cgroup", [&](std::string_view group) {
    take_field(group, ':');
    const std::string_view controllers = take_field(group, ':');
    if (!controllers.empty() && !lists_cpu(controllers)) return;
    const auto version = controllers.empty() ? CgroupVersion::v2 : CgroupVersion::v1;
    for_each_line("/proc/self/mountinfo", [&](std::string_view mount) {
      least = std::min(least, quota_under_mount(mount, group, version));
    });
  });
  return least;
}

}  // namespace

void for_each_thread(FunctionRef<void(int64_t)> visit) {
  const NoCancellation uncancelled;
  DIR* const threads = opendir("/proc/self/task");
  if (threads == nullptr) return;
  while (const dirent* entry = readdir(threads)) {
    if (const int64_t id = leading_number(entry->d_name); id > 0) visit(id);
  }
  closedir(threads);
}

cpu_set_t cores_of_process() {
  cpu_set_t all{};
  const auto add = [&](int64_t thread) {
    cpu_set_t own;
    if (sched_getaffinity(static_cast<pid_t>(thread), sizeof own, &own) == 0)
      CPU_OR(&all, &all, &own);
  };
  add(0);
  for_each_thread(add);
  return all;
}

int64_t usable_cores() {
  const cpu_set_t cores = cores_of_process();
  const int64_t count = CPU_COUNT(&cores);
  return std::min<int64_t>(count > 0 ? count : sysconf(_SC_NPROCESSORS_ONLN), quota_of_process());
}

}  // namespace openaclnn
