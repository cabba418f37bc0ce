// Fails the first, second, third... allocation of a program that calls every entry point, and
// of calls of every operator.
#include <deque>

#include "faults/heap.h"
#include "hooks/hooks.h"
#include "model/generator.h"
#include "model/handles.h"
#include "model/rules.h"
#include "property/seeds.h"
#include "support/physical_memory.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

constexpr size_t kWorkspaceSize = 4096;

// Both phases and the wait, with no allocation by the test.
int32_t run_bare(const Invocation& invocation, void* workspace = nullptr) {
  uint64_t size = 0;
  auto* executor = reinterpret_cast<aclOpExecutor*>(&size);
  int32_t status = invocation.call.phase_one(invocation.handles.data(), &size, &executor);
  if (status != 0) return executor == nullptr ? status : -1;
  status = invocation.call.phase_two(workspace, size, executor, nullptr);
  return status != 0 ? status : aclrtSynchronizeStream(nullptr);
}

// One run of that program. A step that reports lack of memory must have changed nothing, so it is
// simply made again, and the program's results are the same whichever allocation failed.
class Tour {
 public:
  Tour(int64_t successes, bool persist) : successes_(successes), persist_(persist) {}

  // Returns whether it came to the allocation that was to fail.
  bool run() {
    visit_process();
    visit_streams_and_memory();
    visit_early_wait();
    if (openaclnnIsStrict()) visit_mistakes();
    visit_virtual_memory();
    visit_descriptors();
    step([&] { return aclrtMalloc(&workspace_, kWorkspaceSize, ACL_MEM_MALLOC_HUGE_FIRST); }, 0,
         kNoDeviceMemory);
    visit_operators();
    visit_rebinding();
    step([&] { return aclrtFree(workspace_); });
    step([] { return aclrtResetDevice(0); });
    step([] { return aclrtResetDeviceForce(0); });
    step([] { return aclnnFinalize(); });
    step([] { return aclFinalizeReference(nullptr); });
    step([] { return aclFinalize(); }, 100037);
    return successes_ < 0;
  }

 private:
  void step(
      const std::function<int32_t()>& call, int32_t expected = 0,
      int32_t out_of_memory = kOutOfMemory, const std::function<void()>& expect_unchanged = [] {},
      int line = __builtin_LINE()) {
    const testing::ScopedTrace trace(__FILE__, line, "in this step");
    if (successes_ >= 0) {
      heap::start_failing(successes_, persist_);
      const int32_t status = call();
      successes_ = heap::stop_failing();
      if (successes_ >= 0 || status == expected) {
        EXPECT_THAT(status, expected == 0 ? Succeeds() : FailsWith(expected));
        return;
      }
      EXPECT_THAT(status, FailsWith(out_of_memory, "memory"));
      expect_unchanged();
    }
    EXPECT_THAT(call(), expected == 0 ? Succeeds() : FailsWith(expected));
  }

  static int32_t status_of(const void* result) { return result != nullptr ? 0 : kOutOfMemory; }

  void visit_process() {
    int32_t number = 0;
    uint32_t count = 0;
    size_t size = 0;
    aclrtRunMode mode{};
    step([] { return aclInit(nullptr); });
    step([] { return aclnnInit(nullptr); });
    step([] { return aclrtSetDevice(0); });
    step([] { return aclrtSetDevice(1); }, 107001);
    step([&] { return aclrtGetDevice(&number); });
    step([&] { return aclrtGetDeviceCount(&count); });
    step([&] { return aclrtGetRunMode(&mode); });
    step([&] { return aclrtGetVersion(&number, &number, &number); });
    step([&] { return aclrtGetMemInfo(ACL_HBM_MEM, &size, &size); });
    for (const auto name :
         {aclrtGetSocName, openaclnnGetVersion, openaclnnGetBackend, openaclnnGetBackendReason,
          openaclnnGetLastRoute, openaclnnGetInstructionSet}) {
      step([&] { return status_of(name()); });
    }
    step([] { return status_of(openaclnnGetStatusName(0)); });
    step([] { return openaclnnSetInstructionSet(openaclnnGetSupportedInstructionSet(0)); });
    step([] { return openaclnnSetThreadCount(openaclnnGetThreadCount()); });
    step([] { return openaclnnSetLogLevel(OPENACLNN_LOG_OFF); });
    step([] { return openaclnnSetFallback(OPENACLNN_FALLBACK_ALLOW); });
    step([] { return openaclnnSetIndexCheck(openaclnnIsStrict()); });
    step([] {
      return aclFloatToFloat16(aclFloat16ToFloat(0)) +
             static_cast<int32_t>(aclDataTypeSize(ACL_STRING));
    });
    step([] {
      return aclrtFree(nullptr) == kBadArgument ? status_of(aclGetRecentErrMsg()) : kOutOfMemory;
    });
  }

  void visit_virtual_memory() {
    void* start = nullptr;
    aclrtDrvMemHandle physical = nullptr;
    const auto allocating = [&](const std::function<int32_t()>& call) {
      step(call, 0, kNoDeviceMemory);
    };
    allocating([&] { return aclrtReserveMemAddress(&start, 2 * kGranule, 0, nullptr, 0); });
    allocating([&] { return aclrtMallocPhysical(&physical, kGranule, &kDeviceMemory, 0); });
    allocating([&] { return aclrtMapMem(start, kGranule, 0, physical, 0); });
    step([&] { return aclrtMemset(start, 1, 0, 1); });
    step([&] { return aclrtFreePhysical(physical); });
    allocating([&] { return aclrtUnmapMem(start); });
    step([&] { return aclrtReleaseMemAddress(start); });
  }

  void visit_streams_and_memory() {
    aclrtContext standard = nullptr;
    aclrtContext context = nullptr;
    aclrtStream streams[2] = {};
    aclrtEvent events[2] = {};
    void* blocks[3] = {};
    step([&] { return aclrtGetCurrentContext(&standard); });
    step([&] { return aclrtCreateContext(&context, 0); });
    step([&] { return aclrtCreateStream(&streams[0]); });
    step([&] { return aclrtCreateStreamWithConfig(&streams[1], 0, 0); });
    step([&] { return aclrtCreateEvent(&events[0]); });
    step([&] { return aclrtCreateEventWithFlag(&events[1], ACL_EVENT_SYNC); });
    step([&] { return aclrtMalloc(&blocks[0], 4, ACL_MEM_MALLOC_HUGE_FIRST); }, 0, kNoDeviceMemory);
    step([&] { return aclrtMallocAlign32(&blocks[1], 4, ACL_MEM_MALLOC_HUGE_FIRST); }, 0,
         kNoDeviceMemory);
    step([&] { return aclrtMallocHost(&blocks[2], 4); }, 0, kNoDeviceMemory);

    Bytes host(4);
    aclrtStreamStatus idle{};
    aclrtEventRecordedStatus reached{};
    float ms = 0;
    step([&] { return aclrtMemset(blocks[0], 4, 1, 4); });
    step([&] { return aclrtMemsetAsync(blocks[0], 4, 2, 2, streams[0]); });
    step([&] { return aclrtRecordEvent(events[0], streams[0]); });
    step([&] { return aclrtStreamWaitEvent(streams[1], events[0]); });
    step([&] {
      return aclrtMemcpyAsync(blocks[1], 4, blocks[0], 4, ACL_MEMCPY_DEFAULT, streams[1]);
    });
    step([&] { return aclrtRecordEvent(events[1], streams[1]); });
    step([&] { return aclrtSynchronizeEvent(events[1]); });
    step([&] { return aclrtQueryEventStatus(events[0], &reached); });
    step([&] { return aclrtEventElapsedTime(&ms, events[0], events[1]); });
    step([&] { return aclrtResetEvent(events[1], streams[1]); });
    step([&] { return aclrtStreamQuery(streams[0], &idle); });
    step([&] { return aclrtSynchronizeStreamWithTimeout(streams[1], -1); });
    step([] { return aclrtSynchronizeDevice(); });
    step(
        [&] { return aclrtMemcpy2d(blocks[2], 2, blocks[1], 2, 2, 2, ACL_MEMCPY_DEVICE_TO_HOST); });
    step([&] { return aclrtMemcpy(host.data(), 4, blocks[2], 4, ACL_MEMCPY_HOST_TO_HOST); });
    EXPECT_EQ(host, (Bytes{2, 2, 1, 1}));

    for (size_t i = 0; i < 2; ++i) {
      step([&] { return aclrtFree(blocks[i]); });
      step([&] { return aclrtDestroyEvent(events[i]); });
      step([&] { return aclrtDestroyStream(streams[i]); });
    }
    step([&] { return aclrtFreeHost(blocks[2]); });
    step([&] { return aclrtDestroyContext(context); });
    step([&] { return aclrtSetCurrentContext(standard); });
  }

  // A stream waits for a record that comes later, and then works with pinned memory.
  void visit_early_wait() {
    aclrtStream stream = nullptr;
    aclrtEvent event = nullptr;
    void* pinned = nullptr;
    const Tensor block = tensor<uint8_t>({0, 0});
    step([&] { return aclrtCreateStream(&stream); });
    step([&] { return aclrtCreateEventWithFlag(&event, ACL_EVENT_EXTERNAL); });
    step([&] { return aclrtMallocHost(&pinned, 2); }, 0, kNoDeviceMemory);
    step([&] { return aclrtMemset(pinned, 2, 7, 2); });
    step([&] { return aclrtMemcpyAsync(block.data, 2, pinned, 2, ACL_MEMCPY_DEFAULT, nullptr); });
    step([&] { return aclrtStreamWaitEvent(stream, event); });
    step([&] { return aclrtResetEvent(event, stream); });
    step([&] { return aclrtMemsetAsync(block.data, 1, 9, 1, stream); });
    step([&] { return aclrtMemcpyAsync(pinned, 2, block.data, 2, ACL_MEMCPY_DEFAULT, stream); });
    step([&] { return aclrtRecordEvent(event, nullptr); });
    step([&] { return aclrtSynchronizeStream(stream); });
    EXPECT_EQ(Bytes(static_cast<uint8_t*>(pinned), static_cast<uint8_t*>(pinned) + 2),
              (Bytes{9, 7}));
    step([&] { return aclrtFreeHost(pinned); });
    step([&] { return aclrtDestroyEvent(event); });
    step([&] { return aclrtDestroyStream(stream); });
  }

  // Strict mode finds each of these, however little memory there is.
  void visit_mistakes() {
    aclrtStream stream = nullptr;
    aclrtEvent event = nullptr;
    aclrtContext context = nullptr;
    uint8_t host = 0;
    const Tensor block = tensor<uint8_t>({0});
    step([&] { return aclrtCreateStream(&stream); });
    step([&] { return aclrtCreateEventWithFlag(&event, ACL_EVENT_SYNC); });
    step([&] { return aclrtMemsetAsync(block.data, 1, 1, 1, stream); });
    step([&] { return aclrtMemsetAsync(block.data, 1, 2, 1, nullptr); }, kRefused);
    step([&] { return aclrtMemcpy(&host, 1, block.data, 1, ACL_MEMCPY_DEFAULT); }, kRefused);
    step([&] { return aclrtFree(block.data); }, kRefused);
    step([&] { return aclrtStreamWaitEvent(stream, event); });
    step([&] { return aclrtSynchronizeStream(stream); }, ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
    EXPECT_THAT(block, Holds({1}));
    step([&] { return aclrtCreateContext(&context, 0); });
    step([&] { return aclrtDestroyStream(stream); }, ACL_ERROR_RT_STREAM_CONTEXT);
    step([&] { return aclrtMemsetAsync(block.data, 1, 3, 1, nullptr); });
    step([&] { return aclrtDestroyContext(context); });
    step([] { return aclrtSetDevice(0); });
    EXPECT_THAT(block, Holds({3}));
    step([&] { return aclrtDestroyEvent(event); });
    step([&] { return aclrtDestroyStream(stream); });
  }

  void visit_descriptors() {
    Dims dims(25, 1);
    aclTensor* made = nullptr;
    aclTensorList* list = nullptr;
    uint64_t count = 0;
    aclFormat format{};
    aclDataType dtype{};
    void* data = nullptr;
    step([&] {
      return status_of(made = aclCreateTensor(dims.data(), 12, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND,
                                              dims.data(), 12, nullptr));
    });
    step(
        [&] {
          return aclInitTensor(made, dims.data(), 25, ACL_INT8, nullptr, 0, ACL_FORMAT_ND,
                               dims.data(), 25, nullptr);
        },
        0, kOutOfMemory,
        [&] {
          require(openaclnnGetViewShape(made, nullptr, 0, &count));
          require(aclGetDataType(made, &dtype));
          EXPECT_TRUE(count == 12 && dtype == ACL_FLOAT);
        });
    for (const auto getter : {aclGetViewShape, aclGetViewStrides, aclGetStorageShape}) {
      int64_t* array = nullptr;
      step([&] { return getter(made, &array, &count); });
      delete[] array;
    }
    for (const auto getter :
         {openaclnnGetViewShape, openaclnnGetViewStrides, openaclnnGetStorageShape}) {
      step([&] { return getter(made, dims.data(), 25, &count); });
    }
    step([&] { return aclGetViewOffset(made, dims.data()); });
    step([&] { return aclGetFormat(made, &format); });
    step([&] { return aclGetDataType(made, &dtype); });
    step([&] { return aclGetRawTensorAddr(made, &data); });
    step([&] { return aclSetRawTensorAddr(made, data); });
    std::vector<const aclTensor*> members(40);
    members.back() = made;
    step([&] { return status_of(list = aclCreateTensorList(members.data(), members.size())); });
    step([&] { return aclGetTensorListSize(list, &count); });
    step([&] { return aclDestroyTensorList(list); });
    step([&] { return aclDestroyTensor(made); }, kInvalid);
  }

  // The whole call is one step, because a failed launch has consumed its executor.
  void visit(const Call& call, const Tensor& watched, const std::vector<double>& result,
             int32_t expected = 0) {
    SCOPED_TRACE(call);
    const Invocation invocation(call);
    const Bytes before = watched.bytes();
    step([&] { return run_bare(invocation, workspace_); }, expected, kOutOfMemory,
         [&] { EXPECT_THAT(watched, HoldsBytes(before)); });
    EXPECT_THAT(watched, Holds(result));
  }

  // The operands overlap, so that launches need scratch memory after they could have begun to
  // write.
  void visit_operators() {
    const Tensor x = counting(ACL_FLOAT, {6});
    const Tensor head = x.slice(0, 2);
    const Tensor tail = x.slice(2, 4);
    const Tensor reversed = x.view({4}, {-1}, 5);
    visit(foreach_copy_call({tensor<float>({7, 8}), reversed}, {head, tail}), x,
          {7, 8, 5, 4, 3, 2});
    visit(foreach_sub_scalar_call({head, reversed}, tensor<float>({1}), {head, tail}), x,
          {6, 7, 1, 2, 3, 4});
    visit(put_call(x, tensor<int64_t>({5, 0}), head, true), x, {13, 7, 1, 2, 3, 10});
    visit(put_call(x, tensor<int64_t>({5, 6}), head, true), x, {13, 7, 1, 2, 3, 10}, kInvalid);
    visit(put_call(head, tensor<int32_t>(std::vector<int32_t>(64, 1)),
                   tensor<float>({1}).view({64}, {0}), true),
          x, {13, 71, 1, 2, 3, 10});
    // Large enough to be shared among threads, when the thresholds are shrunk.
    const Tensor wide = tensor(std::vector<float>(512));
    visit(put_call(wide, counting(ACL_INT32, {512}).view({32, 16}, {1, 32}),
                   tensor<float>({1}).view({32, 16}, {0, 0}), true),
          wide, std::vector<double>(512, 1));
    visit(stack_call({tensor<int8_t>({-1, -2}), x.slice(4, 2), head}, 1, x.shaped({2, 3})), x,
          {-1, 3, 13, -2, 10, 71});
    visit(stack_call({head}, 0, x), x, {-1, 3, 13, -2, 10, 71}, kInvalid);
    visit(foreach_copy_call(Tensors(40, head), Tensors(40, x.slice(1, 2))), x,
          {-1, -1, -1, -2, 10, 71});
    visit(zero_call(x.view(Dims(12, 2), {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 4})), x,
          {0, 0, -1, -2, 0, 0});
  }

  void visit_rebinding() {
    const Tensor x = tensor<float>({1});
    const Tensor out = tensor<float>({0});
    Invocation copy(foreach_copy_call({x.with_data(nullptr)}, {out.with_data(nullptr)}));
    require(copy.plan());
    aclOpExecutor* const executor = copy.release_executor();
    step([&] { return aclSetAclOpExecutorRepeatable(executor); });
    for (const auto setter : {aclSetInputTensorAddr, aclSetOutputTensorAddr, aclSetTensorAddr,
                              AclSetInputTensorAddr, AclSetOutputTensorAddr, AclSetTensorAddr}) {
      step([&] { return setter(executor, 0, copy.descriptor(0), x.data); });
    }
    for (const auto setter :
         {aclSetDynamicInputTensorAddr, aclSetDynamicOutputTensorAddr, aclSetDynamicTensorAddr,
          AclSetDynamicInputTensorAddr, AclSetDynamicOutputTensorAddr, AclSetDynamicTensorAddr}) {
      step([&] { return setter(executor, 0, 0, copy.list(1), out.data); });
    }
    step([&] {
      const int32_t status = aclnnForeachCopy(workspace_, kWorkspaceSize, executor, nullptr);
      return status != 0 ? status : aclrtSynchronizeStream(nullptr);
    });
    step([&] { return aclDestroyAclOpExecutor(executor); });
    EXPECT_THAT(out, Holds({1}));
  }

  int64_t successes_;
  bool persist_;
  void* workspace_ = nullptr;
};

// With a chip and a report, so that strict mode takes all its paths.
void in_both_modes(const std::function<void()>& body) {
  in_fresh_process({"OPENACLNN_THREADS=3"}, body);
  in_fresh_process({"OPENACLNN_THREADS=3", "OPENACLNN_STRICT=1", "OPENACLNN_SOC=Ascend910B2",
                    "OPENACLNN_REPORT=/dev/null"},
                   [&] {
                     openaclnnTestSetPatience(0);
                     body();
                   });
}

// Strict mode remembers the last few thousand blocks that were freed, and no more.
void fill_history_of_blocks() {
  require(aclrtSetDevice(0));
  for (int i = 0; i < 5000; ++i) const DeviceBuffer block(Bytes(1));
}

// Calls `tour_reaches_failure` with ever more successes, until the tour needs no more than those.
void sweep(const std::function<bool(int64_t successes, bool persist)>& tour_reaches_failure) {
  for (const bool persist : {false, true}) {
    int64_t successes = 0;
    while (!testing::Test::HasFailure() && tour_reaches_failure(successes, persist)) ++successes;
    ASSERT_FALSE(testing::Test::HasFailure()) << "when allocation " << successes << " fails";
    EXPECT_GT(successes, 20) << "the library does not allocate through this operator new";
  }
}

TEST(LackOfMemory, GivesAStatusWithNothingLeakedOrHalfWritten) {
  in_both_modes([] {
    fill_history_of_blocks();
    for (const uint32_t thresholds : {0U, ~0U}) {
      openaclnnTestShrinkThresholds(thresholds);
      // Tables and threads that the library keeps for good are made on first use.
      Tour(INT64_MAX, false).run();
      const int64_t live = heap::live_blocks();
      sweep([&](int64_t successes, bool persist) {
        const bool reached = Tour(successes, persist).run();
        EXPECT_LE(heap::live_blocks(), live);
        return reached;
      });
    }
  });
}

TEST(LackOfMemory, DuringFirstUseLeavesTheLibraryUsable) {
  in_both_modes([] {
    sweep([](int64_t successes, bool persist) {
      const int reached = in_fork([&] {
        openaclnnTestShrinkThresholds(OPENACLNN_TEST_THREADED);
        return Tour(successes, persist).run() ? 1 : 0;
      });
      EXPECT_GE(reached, 0);
      return reached == 1;
    });
  });
}

// A generated call of an operator, and what it does when no allocation fails.
class OperatorSweep {
 public:
  OperatorSweep(const model::Operator& op, uint64_t seed) {
    const std::vector<uint8_t> bytes = model::noise_of(uint64_t{key_of(op)} << 32 ^ seed);
    model::Choices choices(bytes);
    call_ = generate_call({&op, 64}, choices, arena_);
  }

  // Gives how many of its allocations were failed: none if the call does not succeed anyway.
  int64_t run(bool persist) {
    SCOPED_TRACE(describe(call_));
    const model::Memory before = arena_.memory();
    if (!is_safe_to_run(call_, before) || attempt(INT64_MAX, false).status != 0) return 0;
    arena_.download();
    const model::Memory after = std::exchange(arena_.memory(), before);
    for (int64_t successes = 0;; ++successes) {
      SCOPED_TRACE(successes);
      const int64_t live = heap::live_blocks();
      const auto [status, has_failed] = attempt(successes, persist);
      EXPECT_TRUE(status == 0 || has_failed);
      EXPECT_LE(heap::live_blocks(), live);
      EXPECT_NO_THROW(arena_.require_contents(status == 0 ? after : before));
      if (!has_failed || testing::Test::HasFailure()) return successes;
    }
  }

 private:
  struct Attempt {
    int32_t status;
    bool has_failed;
  };

  Attempt attempt(int64_t successes, bool persist) {
    arena_.upload();
    Attempt result{};
    const model::Handles handles(call_);
    const std::vector<model::Passed> given = passed_arguments(call_, handles.arguments());
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    heap::start_failing(successes, persist);
    result.status = call_.op->plan(given.data(), &size, &executor);
    if (result.status == 0)
      result.status = call_.op->launch(workspace_.data(), size, executor, nullptr);
    if (result.status == 0) result.status = aclrtSynchronizeStream(nullptr);
    result.has_failed = heap::stop_failing() < 0;
    if (result.has_failed && result.status != 0) {
      EXPECT_THAT(result.status, FailsWith(kOutOfMemory, "memory"));
    }
    return result;
  }

  model::Arena arena_;
  model::Call call_;
  DeviceBuffer workspace_{Bytes(kWorkspaceSize)};
};

// The model's table has every operator of spec/, so a new one is swept at once.
TEST(LackOfMemory, InAnyOperatorGivesAStatusWithNothingLeakedOrHalfWritten) {
  in_both_modes([] {
    fill_history_of_blocks();
    for (const model::Operator& op : model::operators()) {
      int swept = 0;
      for (uint64_t seed = 0; swept < 4 && seed < 200; ++seed) {
        openaclnnTestShrinkThresholds(swept < 2 ? 0 : OPENACLNN_TEST_ALL);
        swept += OperatorSweep(op, seed).run(/*persist=*/swept % 2 == 1) > 0 ? 1 : 0;
      }
      ASSERT_FALSE(testing::Test::HasFailure());
      ASSERT_EQ(swept, 4) << "too few calls of " << op.name << " succeed";
    }
  });
}

TEST(Footprint, IsFlatOver100000Calls) {
  in_both_modes([] {
    fill_history_of_blocks();
    const DeviceBuffer workspace{Bytes(kWorkspaceSize)};
    const std::vector<Call> calls = sample_calls();
    const std::deque<Invocation> invocations(calls.begin(), calls.end());
    const Tensor& described = calls[0].last_output();
    // With each operator call, descriptors and a block come and go, and a message is left unread.
    const auto repeat = [&](size_t count) {
      for (size_t i = 0; i < count; ++i) {
        require(run_bare(invocations[i % invocations.size()], workspace.data()));
        const aclTensor* const member = described.describe();
        require(aclDestroyTensorList(aclCreateTensorList(&member, 1)));
        void* block = nullptr;
        require(aclrtMalloc(&block, 8, ACL_MEM_MALLOC_HUGE_FIRST));
        require(aclrtFree(block));
        ASSERT_NE(aclrtFree(block), 0);
      }
    };
    repeat(1000);
    const int64_t live = heap::live_bytes();
    repeat(100000);
    // The entries of that history come and go, and malloc may round each of them up.
    EXPECT_LT(heap::live_bytes() - live, 100000);
  });
}

TEST(Footprint, OfACallDoesNotGrowWithItsData) {
  in_both_modes([] {
    require(aclrtSetDevice(0));
    constexpr int64_t kSide = 1024;
    constexpr int64_t kCount = kSide * kSide;
    const auto zeros = [](aclDataType dtype) { return tensor(Bytes(8 * kCount)).as(dtype); };
    const Tensor x = zeros(ACL_FLOAT);
    const Tensor out = zeros(ACL_FLOAT);
    const Tensor transposed = x.view({kSide, 2 * kSide}, {1, kSide});
    const Tensor index = zeros(ACL_INT32).view({kSide, 2 * kSide}, {1, kSide});
    const Tensor scalar = tensor<float>({1});
    const Call calls[] = {
        foreach_copy_call({transposed}, {out}),
        foreach_copy_call({transposed}, {out.view({2 * kSide, kSide}, {1, 2 * kSide})}),
        foreach_sub_scalar_call({transposed}, scalar, {out}),
        foreach_sub_scalar_call({x}, scalar, {x}),
        foreach_sub_scalar_call({transposed}, scalar, {transposed}),
        put_call(out, index, transposed, true),
        put_call(out.slice(0, 16), index, x, true),
        stack_call({zeros(ACL_FLOAT16).slice(0, kCount), zeros(ACL_INT64)}, 1,
                   out.shaped({kCount, 2})),
        zero_call(transposed)};
    for (size_t i = 0; i < std::size(calls); ++i) {
      Invocation invocation(calls[i]);
      const int64_t live = heap::live_bytes();
      heap::take_peak_bytes();
      require(invocation.plan());
      require(invocation.launch_and_wait());
      EXPECT_LT(heap::take_peak_bytes() - live, 256 << 10) << "for 8 MiB of data in call " << i;
    }
  });
}

// Each input is 2^22 positions among a few elements of the output itself.
TEST(Footprint, OfAnOverlappingInputIsWhatItSpans) {
  in_fresh_process({}, [] {
    constexpr int64_t kSide = 2048;
    constexpr int64_t kCount = kSide * kSide;
    const auto expect_small = [](const Call& call) {
      const Invocation invocation(call);
      const int64_t live = heap::live_bytes();
      heap::take_peak_bytes();
      require(run_bare(invocation));
      EXPECT_LT(heap::take_peak_bytes() - live, 256 << 10) << call;
    };
    // One element, a broadcast column that spans the buffer, and sliding windows in both
    // directions.
    for (const Dims& strides : {Dims{0, 0}, Dims{0, kSide}, Dims{1, 1}, Dims{-1, 2}}) {
      const auto input_in = [&](const Tensor& buffer) {
        return buffer.view({kSide, kSide}, strides, kSide - 1);
      };
      const Tensor copied = noise(ACL_INT8, {kCount});
      const Bytes elements = input_in(copied).elements();
      expect_small(foreach_copy_call({input_in(copied)}, {copied}));
      EXPECT_THAT(copied, HoldsBytes(elements));

      const Tensor stacked = noise(ACL_INT8, {1, kSide, kSide});
      const Bytes slice = input_in(stacked).elements();
      expect_small(stack_call({input_in(stacked)}, 0, stacked));
      EXPECT_THAT(stacked, HoldsBytes(slice));

      // Both the indices and the values are the ones that the target held at first.
      const Tensor self = tensor(std::vector<int32_t>(kCount, 1));
      const Tensor ones = self.view({kSide, kSide}, strides, kSide - 1);
      expect_small(put_call(self.slice(kSide - 2, kCount / 2), ones, ones, true));
      EXPECT_EQ(self.slice(kSide - 2, 3).elements(), encode(ACL_INT32, {1, 1 + kCount, 1}));
    }
  });
}

TEST(Footprint, ScratchMemoryIsGivenBack) {
  in_fresh_process({}, [] {
    const Tensor x = tensor(Bytes(8 << 20));
    const int64_t live = heap::live_bytes();
    EXPECT_THAT(foreach_copy({x.view({8 << 20}, {-1}, (8 << 20) - 1)}, {x}), Succeeds());
    EXPECT_LT(heap::live_bytes() - live, 256 << 10);
  });
}

}  // namespace
}  // namespace openaclnn::test
