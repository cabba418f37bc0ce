// What the library makes of the machine: the quotas of cgroups, and memory.
#include <sched.h>

#include "runtime/system_files.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

using Files = std::map<std::string, std::string>;

constexpr const char* kUnified =
    "24 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n";

// Version 1, mounted from the cgroup `root` downwards.
std::string legacy(const std::string& root) {
  return "36 35 0:31 " + root + " /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n" +
         "37 35 0:32 " + root + " /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n";
}

Files legacy_quota(const std::string& folder, const char* quota) {
  return {{"/sys/fs/cgroup/" + folder + "/cpu.cfs_quota_us", quota},
          {"/sys/fs/cgroup/" + folder + "/cpu.cfs_period_us", "100000\n"}};
}

class Quota : public testing::Test {
 protected:
  void SetUp() override {
    cpu_set_t allowed;
    ASSERT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    cores = CPU_COUNT(&allowed);
    if (cores < 2) GTEST_SKIP() << "on one core a quota changes nothing";
  }

  static void expect_threads(int count, const std::string& groups, const std::string& mounts,
                             Files files) {
    files["/proc/self/cgroup"] = groups;
    files["/proc/self/mountinfo"] = mounts;
    in_fresh_process({}, [&] {
      pretend_files(files);
      EXPECT_EQ(openaclnnGetThreadCount(), count) << testing::PrintToString(files);
    });
  }

  int cores = 0;
};

TEST_F(Quota, OfAContainerIsRoundedUpToWholeCores) {
  expect_threads(1, "0::/\n", kUnified, {{"/sys/fs/cgroup/cpu.max", "30000 100000\n"}});
  expect_threads(2, "0::/\n", kUnified, {{"/sys/fs/cgroup/cpu.max", "110000 100000\n"}});
}

TEST_F(Quota, TheLeastOfNestedCgroupsHolds) {
  for (const std::string folder : {"jobs", "jobs/7", "jobs/7/step"}) {
    Files files = {{"/sys/fs/cgroup/jobs/cpu.max", "max 100000\n"},
                   {"/sys/fs/cgroup/jobs/7/cpu.max", "800000 100000\n"}};
    files["/sys/fs/cgroup/" + folder + "/cpu.max"] = "50000 50000\n";
    expect_threads(1, "0::/jobs/7/step\n", kUnified, files);
  }
}

TEST_F(Quota, Version1CountsOnTheHostAndInAContainer) {
  const std::string groups = "5:cpuset:/\n4:cpu,cpuacct:/docker/ab/job\n0::/\n";
  expect_threads(1, groups, legacy("/"), legacy_quota("cpu,cpuacct/docker/ab", "100000\n"));
  expect_threads(1, groups, legacy("/docker/ab"), legacy_quota("cpu,cpuacct", "100000\n"));
  expect_threads(1, groups, legacy("/docker/ab"), legacy_quota("cpu,cpuacct/job", "100000\n"));
}

TEST_F(Quota, ThoseOfOthersAndNonsenseLeaveAllCores) {
  expect_threads(cores, "0::/a\n", kUnified, {{"/sys/fs/cgroup/b/cpu.max", "1 1\n"}});
  expect_threads(cores, "4:cpu:/\n", legacy("/"), legacy_quota("cpu,cpuacct", "-1\n"));
  expect_threads(cores, "4:cpu:/ab\n", legacy("/a"), legacy_quota("cpu,cpuacct", "1\n"));
  expect_threads(cores, "0::/\n", kUnified, {{"/sys/fs/cgroup/cpu.max", "5 0\n"}});
  expect_threads(cores, "\n::\nnonsense", " - cgroup2 \n\n", {});
}

TEST(FreeMemory, CountsWhatTheKernelCanReclaim) {
  in_fresh_process({}, [] {
    pretend_files(
        {{"/proc/meminfo", "MemFree:   100 kB\nMemAvailable:   5000 kB\nCached: 7 kB\n"}});
    size_t free = 0;
    size_t total = 0;
    EXPECT_THAT(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total), Succeeds());
    EXPECT_EQ(free, 5000 * 1024);
  });
}

}  // namespace
}  // namespace openaclnn::test
