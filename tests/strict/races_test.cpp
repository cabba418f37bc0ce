// Races between streams, and between the host and a stream.
#include <thread>

#include "strict/fixture.h"

namespace openaclnn::test {
namespace {

// A way for a stream to touch a block.
struct Work {
  std::string call;
  std::string label;
  bool writes;
  std::function<int32_t(aclrtStream)> queue;

  int32_t refusal() const { return call.starts_with("aclnn") ? kInvalid : kRefused; }
};

class Race : public Strict {
 protected:
  std::vector<Work> every_kind_of_work(const Tensor& block) {
    void* const data = block.data;
    return {
        {"aclnnInplaceZero", "selfRef", true,
         [=, this](aclrtStream on) { return queue(zero_call(block), on); }},
        {"aclnnForeachCopy", "x[0]", false,
         [=, this](aclrtStream on) {
           return queue(foreach_copy_call({block}, {noise(block.dtype, block.shape)}), on);
         }},
        {"aclnnInplaceZero", "workspace", true,
         [=](aclrtStream on) {
           return launch_with(zero_call(noise(ACL_FLOAT, {0})), data, kWorkspaceSize, on);
         }},
        {"aclrtMemsetAsync", "devPtr", true,
         [=](aclrtStream on) { return aclrtMemsetAsync(data, 4, 0, 4, on); }},
        {"aclrtMemcpyAsync", "dst", true,
         [=, this](aclrtStream on) { return aclrtMemcpyAsync(data, 4, one.data, 4, kAcross, on); }},
        {"aclrtMemcpyAsync", "src", false, [=, this](aclrtStream on) {
           return aclrtMemcpyAsync(new_pinned(), 4, data, 4, kDown, on);
         }}};
  }

  // Whether zeroing the two on two streams is a race.
  bool race(const Tensor& first, const Tensor& second) {
    require(queue(zero_call(first), stream));
    const aclnnStatus status = queue(zero_call(second), other_stream);
    EXPECT_THAT(status, status == 0 ? Succeeds() : FailsWith(kInvalid, "race"));
    require(aclrtSynchronizeDevice());
    return status != 0;
  }
};

TEST_F(Race, BetweenAnyTwoKindsOfWorkNamesBothCallsAndBothStreams) {
  const std::vector<Work> kinds = every_kind_of_work(noise(ACL_UINT8, {kWorkspaceSize}));
  for (const Work& first : kinds) {
    for (const Work& second : kinds) {
      SCOPED_TRACE(first.label + ", then " + second.label);
      const StatusMatcher is_refused(
          second.refusal(), {"race", first.call, first.label, mention_of(stream), second.call,
                             second.label, mention_of(other_stream)});
      require(first.queue(stream));
      EXPECT_THAT(second.queue(other_stream),
                  first.writes || second.writes ? is_refused : Succeeds());
      order(stream, other_stream);
      EXPECT_THAT(second.queue(other_stream), Succeeds());
      require(aclrtSynchronizeDevice());
    }
  }
}

TEST_F(Race, OfTheHostWithAnyKindOfWorkNamesTheCallAndItsStream) {
  const Tensor block = noise(ACL_UINT8, {kWorkspaceSize});
  int32_t host = 0;
  for (const Work& work : every_kind_of_work(block)) {
    const StatusMatcher is_refused = FailsWith(kRefused, work.call, work.label, mention_of(stream));
    const auto expect = [&](const StatusMatcher& writing, const StatusMatcher& reading) {
      // A matcher takes the messages once, so each use gets a copy.
      EXPECT_THAT(aclrtMemset(block.data, 4, 0, 4), StatusMatcher(writing));
      EXPECT_THAT(aclrtMemcpy(block.data, 4, &host, 4, kUp), StatusMatcher(writing));
      EXPECT_THAT(aclrtMemcpy2d(block.data, 4, &host, 4, 4, 1, kUp), StatusMatcher(writing));
      EXPECT_THAT(aclrtMemcpy(&host, 4, block.data, 4, kDown), StatusMatcher(reading));
      EXPECT_THAT(aclrtMemcpy2d(&host, 4, block.data, 4, 4, 1, kDown), StatusMatcher(reading));
    };
    require(work.queue(stream));
    require(aclrtSynchronizeStream(other_stream));
    expect(is_refused, work.writes ? is_refused : Succeeds());
    EXPECT_THAT(aclrtFree(block.data), is_refused);
    require(aclrtSynchronizeStream(stream));
    expect(Succeeds(), Succeeds());
  }
}

TEST_F(Race, IsFoundOnEveryOperand) {
  for_every_operand([&](const Call& call, Tensor& operand, const std::string& label) {
    require(queue(call, stream));
    EXPECT_THAT(aclrtMemsetAsync(operand.data, 4, 0, 4, nullptr),
                StatusMatcher(kRefused, {call.name, label, "the default stream"}));
    EXPECT_THAT(aclrtMemcpyAsync(counter.data, 4, operand.data, 4, kAcross, nullptr),
                call.writes(operand) ? FailsWith(kRefused, call.name, label) : Succeeds());
    require(aclrtSynchronizeDevice());
  });
}

TEST_F(Race, LeavesTheLaterCallUndone) {
  int32_t* const saved = new_pinned();
  *saved = 7;
  require(queue(zero_call(counter), stream));
  EXPECT_THAT(aclrtMemcpyAsync(counter.data, 4, saved, 4, kUp, other_stream), FailsWith(kRefused));
  require(aclrtSynchronizeDevice());
  EXPECT_EQ(value_of(counter), 0);
}

TEST_F(Race, NeedsAByteInCommon) {
  const Tensor matrix = noise(ACL_FLOAT, {6, 8});
  const auto columns = [&](int64_t first, int64_t count, int64_t step) {
    return matrix.view({6, count}, {8, step}, first);
  };
  EXPECT_FALSE(race(columns(0, 4, 2), columns(1, 4, 2))) << "even and odd";
  EXPECT_TRUE(race(columns(0, 4, 2), columns(1, 3, 3))) << "column 4";
  EXPECT_FALSE(race(columns(0, 4, 1), columns(4, 4, 1))) << "left and right";
  EXPECT_TRUE(race(columns(0, 5, 1), columns(4, 4, 1))) << "column 4";
  EXPECT_FALSE(race(columns(6, 4, -2), matrix.view({4, 6}, {2, 8}, 1))) << "reversed, transposed";
  EXPECT_FALSE(race(matrix.slice(0, 24), matrix.slice(24, 24))) << "top and bottom";
  EXPECT_TRUE(race(matrix.slice(0, 25), matrix.slice(24, 24))) << "one element";
  EXPECT_FALSE(race(matrix.view({6}, {9}), matrix.view({5}, {9}, 1))) << "two diagonals";
  EXPECT_TRUE(race(matrix.view({6}, {9}), columns(5, 1, 1))) << "a diagonal and a column";
  const Tensor bytes = matrix.as(ACL_UINT8);
  EXPECT_TRUE(race(columns(0, 4, 2), bytes.view({24}, {8}, 3))) << "the last byte of each";
  EXPECT_FALSE(race(columns(0, 4, 2), bytes.view({24}, {8}, 4))) << "the byte after it";
  EXPECT_FALSE(race(matrix, matrix.shaped({0}))) << "an empty view";
}

TEST_F(Race, OfTheHostLeavesOutTheGapsToo) {
  const Tensor bytes = noise(ACL_UINT8, {8});
  require(queue(zero_call(bytes.view({2}, {-3}, 5)), stream));
  for (int64_t at = 0; at < 8; ++at) {
    EXPECT_THAT(aclrtMemset(bytes.at_byte(at), 1, 0, 1),
                at == 2 || at == 5 ? FailsWith(kRefused, "aclnnInplaceZero") : Succeeds())
        << at;
  }
  uint8_t host[4] = {};
  EXPECT_THAT(aclrtMemcpy2d(host, 2, bytes.data, 3, 2, 2, kDown), Succeeds());
  EXPECT_THAT(aclrtMemcpy2d(host, 2, bytes.data, 4, 2, 2, kDown), FailsWith(kRefused, "src"));
}

TEST_F(Race, IsNotMendedByAMisplacedEvent) {
  const auto expect_race = [&](const char* mistake) {
    EXPECT_THAT(decrement(counter, other_stream), FailsWith(kInvalid, "race")) << mistake;
    require(aclrtSynchronizeDevice());
  };
  order(stream, other_stream);
  require(decrement(counter, stream));
  expect_race("recorded before the work");
  require(decrement(counter, stream));
  require(aclrtRecordEvent(event, stream));
  expect_race("never waited for");
  require(decrement(counter, stream));
  order(other_stream, stream);
  expect_race("the wrong way round");
  require(decrement(counter, stream));
  order(nullptr, other_stream);
  expect_race("recorded on a third stream");
  require(decrement(counter, stream));
  require(aclrtStreamWaitEvent(other_stream, event));
  require(aclrtRecordEvent(event, stream));
  expect_race("waited for while it had the last round's record");
}

TEST_F(Race, OrderPassesAlongAChainOfEventsButOnlyForwards) {
  aclrtStream middle = new_stream();
  require(decrement(counter, stream));
  order(middle, other_stream);
  order(stream, middle);
  EXPECT_THAT(decrement(counter, other_stream), FailsWith(kInvalid, "race"));
  order(middle, other_stream);
  EXPECT_THAT(decrement(counter, other_stream), Succeeds());
  require(aclrtSynchronizeStream(other_stream));
  EXPECT_EQ(value_of(counter), 8);
}

TEST_F(Race, OrderPassesThroughTheHost) {
  aclrtStream middle = new_stream();
  require(decrement(counter, stream));
  order(stream, middle);
  require(decrement(other_counter, stream));
  require(aclrtSynchronizeStream(middle));
  EXPECT_THAT(decrement(counter, other_stream), Succeeds());
  EXPECT_THAT(decrement(other_counter, other_stream), FailsWith(kInvalid, "race"));
}

TEST_F(Race, AWriterMustWaitForEveryReader) {
  aclrtStream third = new_stream();
  for (aclrtStream reader : {stream, third})
    require(queue(foreach_copy_call({counter}, {tensor<int32_t>({0})}), reader));
  order(third, other_stream);
  EXPECT_THAT(decrement(counter, other_stream), FailsWith(kInvalid, mention_of(stream)));
  order(stream, other_stream);
  EXPECT_THAT(decrement(counter, other_stream), Succeeds());
}

TEST_F(Race, IsSeenFromOtherThreadsAndContexts) {
  require(decrement(counter, nullptr));
  std::thread([&] {
    EXPECT_THAT(aclrtFree(counter.data), FailsWith(kRefused, "aclnnForeachSubScalar"));
    aclrtContext context = nullptr;
    require(aclrtCreateContext(&context, 0));
    EXPECT_THAT(aclrtMemset(counter.data, 4, 0, 4), FailsWith(kRefused, "aclnnForeachSubScalar"));
    EXPECT_THAT(decrement(counter, nullptr), FailsWith(kInvalid, "race"));
    require(aclrtDestroyContext(context));
  }).join();
}

TEST_F(Race, OnPinnedMemoryCountsToo) {
  void* pinned = nullptr;
  int32_t host = 0;
  require(aclrtMallocHost(&pinned, 4));
  require(aclrtMemcpyAsync(pinned, 4, one.data, 4, kDown, stream));
  EXPECT_THAT(aclrtMemcpyAsync(counter.data, 4, pinned, 4, kUp, other_stream),
              FailsWith(kRefused, "race"));
  EXPECT_THAT(aclrtMemcpy(&host, 4, pinned, 4, ACL_MEMCPY_HOST_TO_HOST),
              FailsWith(kRefused, "aclrtMemcpyAsync"));
  order(stream, other_stream);
  EXPECT_THAT(aclrtMemcpyAsync(counter.data, 4, pinned, 4, kUp, other_stream), Succeeds());
  require(aclrtSynchronizeStream(stream));
  EXPECT_THAT(aclrtFreeHost(pinned), FailsWith(kRefused, mention_of(other_stream)));
  EXPECT_THAT(aclrtSynchronizeStream(other_stream), Succeeds());
  EXPECT_EQ(value_of(counter), 1);
  EXPECT_THAT(aclrtFreeHost(pinned), Succeeds());
}

TEST_F(Race, OfTheHostRewritingAPinnedSourceShowsAtTheSynchronisation) {
  int32_t* const staging = new_pinned(8);
  require(aclrtMemcpyAsync(counter.data, 4, staging, 4, kUp, stream));
  staging[0] = 5;
  EXPECT_THAT(aclrtSynchronizeStream(stream),
              FailsWith(kRefused, "aclrtMemcpyAsync", mention_of(stream), "host has written"));
  require(aclrtMemcpyAsync(counter.data, 4, staging, 4, kUp, stream));
  staging[1] = 6;
  EXPECT_THAT(aclrtSynchronizeStream(stream), Succeeds());
  EXPECT_EQ(value_of(counter), 5);
}

TEST_F(Race, ThousandsOfUploadsBetweenLaunchesAreNone) {
  constexpr int32_t kCount = 2000;
  const Tensor all = noise(ACL_INT32, {kCount});
  for (int32_t i = 0; i < kCount; ++i) {
    require(aclrtMemcpy(all.at_byte(int64_t{4} * i), 4, &i, 4, kUp));
    require(decrement(all.slice(i, 1), i % 2 == 0 ? stream : other_stream));
  }
  require(aclrtSynchronizeDevice());
  EXPECT_THAT(all, HoldsBytes(counting(ACL_INT32, {kCount}, -1).bytes()));
}

}  // namespace
}  // namespace openaclnn::test
