// Host code that touches what it must not, and the handler that explains it.
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>

#include "strict/fixture.h"

namespace openaclnn::test {
namespace {

sigjmp_buf after_fault;
void* volatile fault_address = nullptr;

void on_fault(int /*number*/, siginfo_t* info, void* /*context*/) {
  fault_address = info->si_code > 0 ? info->si_addr : nullptr;
  siglongjmp(after_fault, 1);
}

void install_own_handler() {
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  ASSERT_EQ(sigaction(SIGSEGV, &action, nullptr), 0);
}

bool own_handler_is_current() {
  struct sigaction action{};
  return sigaction(SIGSEGV, nullptr, &action) == 0 && action.sa_sigaction == on_fault;
}

bool reaches_own_handler(const std::function<void()>& body) {
  if (sigsetjmp(after_fault, 1) != 0) return true;
  body();
  return false;
}

int32_t read_at(const void* address) { return *static_cast<const volatile int32_t*>(address); }

bool faults_at(void* address) {
  return reaches_own_handler([&] { read_at(address); }) && fault_address == address;
}

TEST(Fault, GetsNoHandlerWithoutAReport) {
  in_strict_process({}, [] {
    install_own_handler();
    Session session;
    session.new_pinned();
    EXPECT_TRUE(own_handler_is_current());
    EXPECT_TRUE(faults_at(session.counter.data));
  });
}

TEST(Fault, OnOurMemoryIsExplainedAndPassedOn) {
  const auto touch = [] {
    install_own_handler();
    require(aclrtSetDevice(0));
    const Tensor live = noise(ACL_INT32, {4});
    void* const freed = noise(ACL_INT32, {2}).data;
    void* pinned = nullptr;
    require(aclrtMallocHost(&pinned, 12));
    require(aclrtFreeHost(pinned));
    for (void* address : {live.at_byte(8), freed, pinned}) EXPECT_TRUE(faults_at(address));
  };
  expect_report({}, touch,
                {"byte 8 of a block of 16; only aclrtMemcpy",
                 "byte 0 of a block of 8 that aclrtFree has released",
                 "byte 0 of a block of 12 that aclrtFreeHost has released"});
}

TEST(Fault, OfTheProgramsOwnIsOnlyPassedOn) {
  const auto use_own_signals = [] {
    install_own_handler();
    const Session session;
    EXPECT_FALSE(own_handler_is_current());
    EXPECT_TRUE(faults_at(mmap(nullptr, 4, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)));
    EXPECT_TRUE(reaches_own_handler([] { raise(SIGSEGV); }));
  };
  expect_report({}, use_own_signals, {});
}

TEST(Fault, StillEndsAProgramThatHasNoHandler) {
  const auto die_twice = [] {
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    signal(SIGSEGV, SIG_DFL);
    const Session session;
    for (const bool is_sent : {false, true}) {
      if (fork() == 0) _exit(is_sent ? raise(SIGSEGV) : read_at(session.counter.data));
      int status = 0;
      wait(&status);
      EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV) << status;
    }
  };
  // An emulator has its own say.
  in_strict_process({"OPENACLNN_REPORT=/dev/stderr"}, die_twice,
                    testing::HasSubstr("host code touched device memory"));
}

TEST(PinnedTarget, TouchedBeforeItsWorkHasRunIsAFindingAndTheProgramGoesOn) {
  const auto touch_early = [] {
    Session session;
    int32_t* const pinned = session.new_pinned();
    require(aclrtMemcpyAsync(pinned, 4, session.counter.data, 4, kDown, session.stream));
    require(aclrtSynchronizeStream(session.other_stream));
    EXPECT_EQ(read_at(pinned), 0);
    require(aclrtSynchronizeStream(session.stream));
    EXPECT_EQ(read_at(pinned), 10);
    require(aclrtMemsetAsync(pinned, 4, 0, 4, nullptr));
    *pinned = 1;
  };
  expect_report({}, touch_early,
                {"aclrtMemcpyAsync has yet to write; synchronise stream 1",
                 "aclrtMemsetAsync has yet to write; synchronise the default stream"});
}

TEST(PinnedTarget, StaysClosedUntilTheLastOfItsWorkHasRun) {
  const auto reuse_one_buffer = [] {
    Session session;
    int32_t* const pinned = session.new_pinned();
    require(aclrtMemcpyAsync(pinned, 4, session.counter.data, 4, kDown, session.stream));
    require(aclrtMemcpyAsync(session.one.data, 4, pinned, 4, kUp, session.stream));
    require(aclrtRecordEvent(session.event, session.stream));
    require(aclrtMemsetAsync(pinned, 4, 0, 4, session.stream));
    require(aclrtSynchronizeEvent(session.event));
    EXPECT_EQ(read_at(pinned), 10);
    require(aclrtSynchronizeStream(session.stream));
    EXPECT_EQ(read_at(pinned), 0);
    EXPECT_EQ(openaclnnGetFindingCount(), 1U);
  };
  expect_report({}, reuse_one_buffer, {"aclrtMemsetAsync has yet to write"});
}

TEST(PinnedTarget, LeavesTheRestOfItsBlockToTheHost) {
  const auto use_neighbours = [] {
    Session session;
    const auto count = static_cast<size_t>(getpagesize());
    int32_t* const pinned = session.new_pinned(4 * count);
    require(aclrtMemsetAsync(pinned + 1, 4 * count, 1, 4 * (count - 2), session.stream));
    pinned[0] = pinned[count - 1] = 7;
    EXPECT_FALSE(host_can_read(pinned + count / 2));
    require(aclrtSynchronizeStream(session.stream));
    EXPECT_EQ(read_at(pinned + count / 2), 0x01010101);
  };
  expect_report({}, use_neighbours, {});
}

TEST(PinnedTarget, IsOpenToOtherWorkAndToTheHostThatHasWaited) {
  const auto make_round_trips = [] {
    Session session;
    std::vector<int32_t*> blocks(200);
    for (int32_t*& pinned : blocks) {
      pinned = session.new_pinned();
      require(aclrtMemcpyAsync(session.counter.data, 4, pinned, 4, kUp, session.stream));
      require(session.decrement(session.counter, session.stream));
      require(aclrtMemcpyAsync(pinned, 4, session.counter.data, 4, kDown, session.stream));
      require(aclrtMemcpyAsync(session.other_counter.data, 4, pinned, 4, kUp, session.stream));
    }
    require(aclrtSynchronizeStream(session.stream));
    for (const int32_t* pinned : blocks) EXPECT_EQ(*pinned, -1);
  };
  expect_report({}, make_round_trips, {});
}

TEST(PinnedTarget, IsLeftOpenOnceTheProgramHasReplacedTheHandler) {
  const auto replace_handler = [] {
    Session session;
    install_own_handler();
    int32_t* const pinned = session.new_pinned();
    require(aclrtMemsetAsync(pinned, 4, 0, 4, session.stream));
    EXPECT_TRUE(host_can_read(pinned));
    EXPECT_TRUE(own_handler_is_current());
  };
  expect_report({}, replace_handler, {});
}

}  // namespace
}  // namespace openaclnn::test
