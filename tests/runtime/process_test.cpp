// The library as a guest in a process: fork, cancellation, the end of main, and its own threads.
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <thread>

#include "runtime/system_files.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

// Every thread of this program has far more thread-local storage than a worker needs of stack.
[[gnu::used]] thread_local char ballast[2 << 20];

// Large enough to wake the workers.
void clear_a_large_tensor() {
  static const Tensor kLarge = noise(ACL_UINT8, {4 << 20});
  Invocation invocation(zero_call(kLarge));
  require(invocation.plan());
  require(invocation.launch_and_wait());
}

// Takes each of the library's locks.
void use_everything() {
  require(aclrtSetDevice(0));
  aclInit(nullptr);
  aclrtEvent event = nullptr;
  require(aclrtCreateEvent(&event));
  const Tensor values = tensor<float>({1, 2});
  EXPECT_THAT(zero(values), Succeeds());
  require(aclrtRecordEvent(event, nullptr));
  require(aclrtSynchronizeEvent(event));
  EXPECT_THAT(values, Holds({0, 0}));
  require(aclrtDestroyEvent(event));
  take_messages();
}

// All that strict mode leaves to the child of a process that has the device open.
void be_refused_the_device() {
  EXPECT_THAT(aclrtSetDevice(0), FailsWith(ACL_ERROR_RT_DEV_SETUP_ERROR, "forked"));
  require(aclDestroyTensorList(aclCreateTensorList(nullptr, 0)));
}

std::vector<pid_t> workers() {
  std::vector<pid_t> ids;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(task.path() / "comm") >> name;
    if (name == "openaclnn") ids.push_back(std::stoi(task.path().filename()));
  }
  return ids;
}

// Forks again and again while another thread repeats `step`. Each child runs `step` too, on a new
// thread, which is likely to get the place of the lost one and so its locks.
void fork_during(const std::function<void()>& step) {
  const std::jthread busy([&](const std::stop_token& stop) {
    require(aclrtSetDevice(0));
    while (!stop.stop_requested()) step();
  });
  for (int round = 0; round < 40; ++round) {
    ASSERT_EQ(in_fork([&] {
                const auto work = [&] {
                  if (openaclnnIsStrict()) return be_refused_the_device();
                  use_everything();
                  step();
                };
                // ThreadSanitizer would take the new thread for the lost one.
                under_sanitizer() ? work() : std::thread(work).join();
                return 0;
              }),
              0);
  }
}

TEST(Fork, IsSafeWhileAnotherThreadIsInAnyCall) {
  for (const char* mode : {"OPENACLNN_STRICT=0", "OPENACLNN_STRICT=1"}) {
    in_fresh_process({"OPENACLNN_THREADS=3", mode}, [] {
      require(aclrtSetDevice(0));
      aclrtEvent event = nullptr;
      require(aclrtCreateEvent(&event));
      clear_a_large_tensor();
      fork_during(clear_a_large_tensor);
      fork_during([] { aclInit(nullptr); });
      fork_during([] { const DeviceBuffer block(Bytes(64)); });
      fork_during([] { require(aclDestroyTensorList(aclCreateTensorList(nullptr, 0))); });
      fork_during([&] {
        require(aclrtRecordEvent(event, nullptr));
        require(aclrtSynchronizeEvent(event));
      });
      require(aclrtDestroyEvent(event));
    });
  }
}

TEST(Fork, IsSafeInTheMiddleOfTheFirstCall) {
  if (under_sanitizer()) GTEST_SKIP() << "ThreadSanitizer has a pthread_once of its own";
  in_fresh_process({}, [] {
    int child = -1;
    at_next_open(
        [&] { std::thread([&] { child = in_fork([] { return use_everything(), 0; }); }).join(); });
    use_everything();
    EXPECT_EQ(child, 0);
  });
}

TEST(Fork, HandlersOfTheProgramMayCallTheLibrary) {
  const auto fork_twice = [](void (*in_child)()) {
    ASSERT_EQ(pthread_atfork(use_everything, use_everything, in_child), 0);
    for (int round = 0; round < 2; ++round) EXPECT_EQ(in_fork([] { return 0; }), 0);
  };
  in_fresh_process({}, [&] { fork_twice(use_everything); });
  in_fresh_process({"OPENACLNN_STRICT=1"}, [&] { fork_twice(be_refused_the_device); });
}

TEST(Cancellation, WaitsUntilTheCallHasReturned) {
  const auto body = [](void* finished) -> void* {
    pthread_cancel(pthread_self());
    size_t bytes = 0;
    *static_cast<bool*>(finished) = aclrtSetDevice(7) == ACL_ERROR_RT_INVALID_DEVICEID &&
                                    aclrtGetMemInfo(ACL_HBM_MEM, &bytes, &bytes) == ACL_SUCCESS;
    clear_a_large_tensor();
    pthread_testcancel();
    return nullptr;
  };
  in_fresh_process(
      {"OPENACLNN_LOG=trace", "OPENACLNN_BACKEND=auto"},
      [&] {
        // The first thread makes the first call.
        for (int turn = 0; turn < 2; ++turn) {
          bool finished = false;
          pthread_t thread{};
          void* result = nullptr;
          ASSERT_EQ(pthread_create(&thread, nullptr, body, &finished), 0);
          ASSERT_EQ(pthread_join(thread, &result), 0);
          EXPECT_TRUE(finished);
          EXPECT_EQ(result, PTHREAD_CANCELED);
        }
      },
      testing::HasSubstr("aclnnInplaceZero: ok"));
}

TEST(Workers, EndWithTheProgramsLastThread) {
  if (under_sanitizer()) GTEST_SKIP() << "sanitizers have threads of their own";
  in_fresh_process({"OPENACLNN_THREADS=3"}, [] {
    // In a fork of a plain thread, GoogleTest has no frame that would catch pthread_exit.
    std::thread([] {
      for (const bool outlived : {false, true}) {
        EXPECT_EQ(in_fork([&]() -> int {
                    clear_a_large_tensor();
                    if (running_threads() != 3) return 1;
                    const auto outlive = [main = pthread_self()] {
                      pthread_join(main, nullptr);
                      clear_a_large_tensor();
                    };
                    if (outlived) std::thread(outlive).detach();
                    // Workers that stayed would block the SIGALRM with which in_fork ends a hang.
                    sigevent kill{};
                    kill.sigev_signo = SIGKILL;
                    timer_t timer{};
                    const itimerspec limit = {{}, {300, 0}};
                    timer_create(CLOCK_MONOTONIC, &kill, &timer);
                    timer_settime(timer, 0, &limit, nullptr);
                    pthread_exit(nullptr);
                  }),
                  0);
      }
    }).join();
  });
}

TEST(Workers, OutliveAThreadThatUsedThem) {
  in_fresh_process({"OPENACLNN_THREADS=3"}, [] {
    std::thread(clear_a_large_tensor).join();
    EXPECT_EQ(workers().size(), 2);
  });
}

TEST(Workers, HaveAStackOfTheirOwnSize) {
  in_fresh_process({"OPENACLNN_THREADS=3"}, [] {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
    ASSERT_EQ(pthread_setattr_default_np(&small), 0);
    clear_a_large_tensor();
    EXPECT_EQ(workers().size(), 2);
  });
}

TEST(Workers, DoNotTakeAfterAPinnedFirstCaller) {
  in_fresh_process({}, [] {
    pretend_files({});
    cpu_set_t all;
    ASSERT_EQ(sched_getaffinity(0, sizeof all, &all), 0);
    std::thread([&] {
      cpu_set_t one{};
      CPU_SET(sched_getcpu(), &one);
      ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
      EXPECT_EQ(openaclnnGetThreadCount(), CPU_COUNT(&all));
      require(openaclnnSetThreadCount(2));
      clear_a_large_tensor();
    }).join();
    ASSERT_EQ(workers().size(), 1);
    cpu_set_t cores;
    ASSERT_EQ(sched_getaffinity(workers().front(), sizeof cores, &cores), 0);
    EXPECT_TRUE(CPU_EQUAL(&cores, &all));
  });
}

}  // namespace
}  // namespace openaclnn::test
