// Waits for events: long chains of them, those that precede their record, and those with no end.
#include <pthread.h>

#include <thread>

#include "hooks/hooks.h"
#include "strict/fixture.h"

namespace openaclnn::test {
namespace {

using Wait = Strict;
using ExternalEvent = Strict;

TEST_F(Wait, StreamsMayHandWorkBackAndForthAtLength) {
  constexpr int32_t kHandovers = 5000;
  for (int32_t i = 0; i < kHandovers; ++i) {
    std::swap(stream, other_stream);
    require(decrement(counter, other_stream));
    order(other_stream, stream);
  }
  EXPECT_THAT(aclrtSynchronizeStream(stream), Succeeds());
  EXPECT_EQ(value_of(counter), 10 - kHandovers);
}

void on_small_stack(std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{128} << 10);
  const auto start = [](void* function) -> void* {
    require(aclrtSetDevice(0));
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST_F(Wait, AChainOfThousandsOfStreamsFitsASmallStack) {
  for (const bool head_comes_last : {false, true}) {
    on_small_stack([&] {
      const int32_t before = value_of(counter);
      aclrtEvent start = new_event();
      if (head_comes_last) require(aclrtStreamWaitEvent(stream, start));
      require(decrement(counter, stream));
      aclrtStream last = stream;
      for (int i = 0; i < 5000; ++i) {
        aclrtStream next = new_stream();
        order(std::exchange(last, next), next);
      }
      require(decrement(counter, last));
      require(aclrtRecordEvent(start, nullptr));
      EXPECT_THAT(aclrtSynchronizeStream(last), Succeeds());
      EXPECT_EQ(value_of(counter), before - 2);
    });
  }
}

TEST_F(Wait, OutlivesTheStreamOfItsEvent) {
  require(decrement(counter, stream));
  order(stream, other_stream);
  require(decrement(counter, other_stream));
  require(aclrtDestroyStream(std::exchange(stream, nullptr)));
  EXPECT_THAT(aclrtSynchronizeEvent(event), Succeeds());
  EXPECT_THAT(aclrtSynchronizeStream(other_stream), Succeeds());
  EXPECT_EQ(value_of(counter), 8);
}

TEST_F(Wait, MayComeBeforeItsRecord) {
  aclrtEvent later = new_event();
  require(aclrtStreamWaitEvent(other_stream, later));
  require(decrement(counter, other_stream));
  aclrtStreamStatus state{};
  require(aclrtStreamQuery(other_stream, &state));
  EXPECT_EQ(state, ACL_STREAM_STATUS_NOT_READY);
  EXPECT_THAT(aclrtFree(counter.data), FailsWith(kRefused, "aclnnForeachSubScalar"));
  require(queue(zero_call(counter), stream));
  require(aclrtRecordEvent(later, stream));
  EXPECT_THAT(aclrtSynchronizeStream(other_stream), Succeeds());
  EXPECT_EQ(value_of(counter), -1);
}

TEST_F(Wait, ARaceBehindItShowsOnceTheRecordIsMade) {
  aclrtEvent later = new_event();
  require(aclrtStreamWaitEvent(other_stream, later));
  require(decrement(counter, other_stream));
  require(queue(zero_call(counter), stream));
  require(aclrtRecordEvent(later, nullptr));
  EXPECT_THAT(aclrtSynchronizeDevice(),
              StatusMatcher(kRefused, {"race", "aclnnForeachSubScalar", mention_of(other_stream),
                                       "aclnnInplaceZero", mention_of(stream)}));
}

TEST_F(Wait, GivesAnotherThreadTimeToMakeTheRecord) {
  openaclnnTestSetPatience(600'000);
  aclrtEvent later = new_event();
  require(aclrtStreamWaitEvent(other_stream, later));
  require(decrement(counter, other_stream));
  const std::jthread producer([&] {
    require(aclrtSetDevice(0));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    require(aclrtMemsetAsync(counter.data, 4, 0, 4, stream));
    require(aclrtRecordEvent(later, stream));
  });
  EXPECT_THAT(aclrtSynchronizeStream(other_stream), Succeeds());
  EXPECT_EQ(value_of(counter), -1);
}

TEST_F(Wait, ForARecordThatNeverComesIsAnError) {
  EXPECT_THAT(aclrtStreamWaitEvent(stream, event), FailsWith(kRefused, "never recorded"));
  require(aclrtStreamWaitEvent(stream, new_event()));
  require(decrement(counter, stream));
  order(stream, other_stream);
  EXPECT_THAT(aclrtSynchronizeStream(other_stream),
              FailsWith(kEndlessWait, "can never end", mention_of(stream)));
  EXPECT_EQ(value_of(counter), 9);
}

TEST_F(Wait, ThatTimesOutMayStillEnd) {
  aclrtEvent later = new_event();
  require(aclrtStreamWaitEvent(stream, later));
  require(decrement(counter, stream));
  EXPECT_THAT(aclrtSynchronizeStreamWithTimeout(stream, 1), FailsWith(kEndlessWait));
  require(aclrtRecordEvent(later, other_stream));
  EXPECT_THAT(aclrtSynchronizeStream(stream), Succeeds());
  EXPECT_EQ(value_of(counter), 9);
}

TEST_F(Wait, InACycleIsAnErrorAtOnce) {
  // With patience and another thread, only knowing it for a cycle ends it.
  openaclnnTestSetPatience(INT32_MAX);
  std::thread([&] {
    require(aclrtSetDevice(0));
    for (const bool is_cycle : {false, true}) {
      aclrtEvent ping = new_event();
      aclrtEvent pong = new_event();
      require(aclrtStreamWaitEvent(stream, ping));
      require(aclrtRecordEvent(pong, stream));
      if (!is_cycle) require(aclrtRecordEvent(ping, other_stream));
      require(aclrtStreamWaitEvent(other_stream, pong));
      if (is_cycle) require(aclrtRecordEvent(ping, other_stream));
      EXPECT_THAT(aclrtSynchronizeDevice(),
                  is_cycle ? FailsWith(kEndlessWait, "can never end") : Succeeds());
    }
    aclrtEvent own = new_event();
    require(aclrtStreamWaitEvent(stream, own));
    require(aclrtRecordEvent(own, stream));
    EXPECT_THAT(aclrtSynchronizeStream(stream), FailsWith(kEndlessWait, mention_of(stream)));
  }).join();
}

TEST_F(ExternalEvent, IsNotRecordedAgainUntilItsResetIsKnownToHaveRun) {
  aclrtEvent go = new_event(ACL_EVENT_EXTERNAL);
  const auto step = [&] {
    require(aclrtStreamWaitEvent(stream, go));
    require(aclrtResetEvent(go, stream));
    require(decrement(counter, stream));
    return aclrtRecordEvent(go, other_stream);
  };
  for (int round = 0; round < 3; ++round) {
    EXPECT_THAT(step(), Succeeds());
    require(aclrtSynchronizeStream(stream));
  }
  require(step());
  require(aclrtSynchronizeStream(other_stream));
  require(aclrtRecordEvent(event, stream));
  EXPECT_THAT(step(),
              FailsWith(kRefused, "aclrtResetEvent", mention_of(stream), mention_of(other_stream)));
  require(aclrtStreamWaitEvent(other_stream, event));
  EXPECT_THAT(aclrtRecordEvent(go, other_stream), Succeeds());
  require(aclrtSynchronizeStream(stream));
  EXPECT_EQ(value_of(counter), 5);
}

TEST_F(ExternalEvent, NeedsANewRecordAfterAReset) {
  aclrtEvent go = new_event(ACL_EVENT_EXTERNAL);
  require(aclrtRecordEvent(go, other_stream));
  require(aclrtStreamWaitEvent(stream, go));
  require(aclrtResetEvent(go, stream));
  EXPECT_THAT(aclrtSynchronizeStream(stream), Succeeds());
  require(aclrtStreamWaitEvent(stream, go));
  EXPECT_THAT(aclrtSynchronizeStream(stream), FailsWith(kEndlessWait, "reset"));
}

}  // namespace
}  // namespace openaclnn::test
