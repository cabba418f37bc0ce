// Many threads, forks, long lists, large data, and a system that has no more to give.
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <thread>

#include "hooks/hooks.h"
#include "support/mapping.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

constexpr int64_t kGiB = int64_t{1} << 30;

// Uses every operator on `stream`, with data that tells callers apart.
void run_every_operator(double mark, aclrtStream stream) {
  constexpr size_t kLength = 300;
  const Tensor row = tensor(ACL_FLOAT, std::vector<double>(kLength, mark));
  const Tensor copy = noise(ACL_FLOAT, {kLength});
  const Tensor out = noise(ACL_FLOAT, {2, kLength});
  const Call calls[] = {foreach_copy_call({row}, {copy}),
                        foreach_sub_scalar_call({row}, tensor<float>({1}), {row}),
                        put_call(row, counting(ACL_INT32, {kLength}), copy, true), zero_call(copy),
                        stack_call({row, copy}, 0, out)};
  for (const Call& call : calls) EXPECT_THAT(run(call, stream), Succeeds());
  std::vector<double> expected(kLength, 2 * mark - 1);
  expected.resize(2 * kLength);
  EXPECT_THAT(out, Holds(expected));
}

void on_threads(int count, const std::function<void(int)>& body) {
  std::vector<std::jthread> threads;
  threads.reserve(static_cast<size_t>(count));
  for (int i = 0; i < count; ++i) threads.emplace_back(body, i);
}

// Even small calls then go through the thread pool.
void with_thread_pool(const char* mode, const std::function<void()>& body) {
  in_fresh_process({"OPENACLNN_THREADS=4", mode}, [&] {
    openaclnnTestShrinkThresholds(OPENACLNN_TEST_THREADED);
    body();
  });
}

void with_thread_pool(const std::function<void()>& body) {
  for (const char* mode : {"OPENACLNN_STRICT=0", "OPENACLNN_STRICT=1"})
    with_thread_pool(mode, body);
}

// While it lives, new threads ask for a larger guard than there is address space.
class NoNewThreads {
 public:
  NoNewThreads() {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t absurd;
    pthread_attr_init(&absurd);
    pthread_attr_setguardsize(&absurd, size_t{1} << 60);
    EXPECT_EQ(pthread_setattr_default_np(&absurd), 0);
  }
  NoNewThreads(const NoNewThreads&) = delete;
  NoNewThreads& operator=(const NoNewThreads&) = delete;
  ~NoNewThreads() { pthread_setattr_default_np(&usual_); }

 private:
  pthread_attr_t usual_{};
};

TEST(Concurrency, EightThreadsOnTheirOwnStreams) {
  with_thread_pool([] {
    // These are also the first calls into the library.
    on_threads(8, [](int thread) {
      require(aclrtSetDevice(0));
      for (int round = 0; round < 25; ++round) {
        aclrtStream stream = nullptr;
        require(aclrtCreateStream(&stream));
        run_every_operator(thread * 100 + round, stream);
        EXPECT_THAT(aclrtSetDevice(thread + 1), FailsWith(107001, std::to_string(thread + 1)));
        require(aclrtDestroyStream(stream));
      }
      require(aclrtResetDevice(0));
    });
  });
}

TEST(Concurrency, ThreadsShareAStreamAnEventAndTheSettings) {
  with_thread_pool([] {
    require(aclrtSetDevice(0));
    aclrtEvent event = nullptr;
    require(aclrtCreateEvent(&event));
    on_threads(4, [&](int thread) {
      require(aclrtSetDevice(0));
      for (uint32_t round = 0; round < 20; ++round) {
        require(openaclnnSetThreadCount(1 + round % 5));
        require(openaclnnSetInstructionSet(
            round % 2 == 0 ? "portable" : openaclnnGetSupportedInstructionSet(0)));
        run_every_operator(thread, nullptr);
        require(aclrtRecordEvent(event, nullptr));
        require(aclrtStreamWaitEvent(nullptr, event));
        require(aclrtSynchronizeEvent(event));
      }
    });
    require(aclrtDestroyEvent(event));
  });
}

TEST(Concurrency, ThreadsReadOneDescriptorAndDestroyEachOthers) {
  const Tensor source = counting(ACL_FLOAT, {64});
  const Invocation shared(foreach_copy_call({source}, {}));
  std::vector<std::vector<aclTensor*>> made(8);
  on_threads(8, [&](int thread) {
    const Tensor out = noise(ACL_FLOAT, {64});
    for (int round = 0; round < 300; ++round) {
      Invocation own(foreach_copy_call({}, {out}));
      own.handles[0] = shared.handles[0];
      require(own.plan());
      require(own.launch());
      made[static_cast<size_t>(thread)].push_back(out.describe());
    }
    EXPECT_THAT(out, HoldsBytes(source.bytes()));
  });
  on_threads(8, [&](int thread) {
    for (aclTensor* descriptor : made[static_cast<size_t>(7 - thread)])
      EXPECT_THAT(aclDestroyTensor(descriptor), Succeeds());
  });
}

TEST(Fork, ParentChildAndGrandchildAllKeepWorking) {
  with_thread_pool("OPENACLNN_STRICT=0", [] {
    require(aclrtSetDevice(0));
    aclrtStream stream = nullptr;
    require(aclrtCreateStream(&stream));
    const Tensor inherited = tensor<float>({1});
    Invocation planned(zero_call(inherited));
    planned.plan_repeatable();
    const auto work = [&] {
      run_every_operator(3, stream);
      return running_threads() > 1 ? 0 : 1;
    };
    // Repeated, so that workers are caught both spinning and asleep.
    for (int round = 0; round < 10; ++round) {
      EXPECT_EQ(work(), 0);
      EXPECT_EQ(in_fork([&] {
                  EXPECT_THAT(planned.launch_and_wait(stream), Succeeds());
                  EXPECT_THAT(inherited, Holds({0}));
                  EXPECT_EQ(work(), 0);
                  return in_fork(work) == 0 ? 0 : 1;
                }),
                0);
    }
    EXPECT_THAT(inherited, Holds({1}));
    require(aclrtDestroyStream(stream));
  });
}

TEST(ThreadCreation, WhenItFailsLaunchesUseTheThreadsThatThereAre) {
  with_thread_pool([] {
    require(aclrtSetDevice(0));
    for (uint32_t wanted = 2; wanted <= 4; ++wanted) {
      require(openaclnnSetThreadCount(wanted));
      const int64_t before = running_threads();
      {
        const NoNewThreads exhausted;
        run_every_operator(wanted, nullptr);
        EXPECT_EQ(running_threads(), before);
      }
      run_every_operator(wanted, nullptr);
      EXPECT_GT(running_threads(), before);
    }
  });
}

TEST(Idle, TheLibraryUsesNoProcessorTime) {
  with_thread_pool([] {
    require(aclrtSetDevice(0));
    run_every_operator(1, nullptr);
    ASSERT_GT(running_threads(), 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 100);
  });
}

// Work that grew with the square of the length would run into the test's time limit.
TEST(Load, ListsOf100000Tensors) {
  constexpr int64_t kCount = 100000;
  const Tensor values = counting(ACL_INT32, {kCount});
  const Tensor copies = noise(ACL_INT32, {kCount});
  const Tensor stacked = noise(ACL_INT32, {kCount});
  const Tensor five = tensor<int32_t>({5});
  const auto elements_of = [](const Tensor& all) {
    const int64_t storage = kCount;
    std::vector<const aclTensor*> members;
    // Backwards, so that the order of addresses is not that of the list.
    for (int64_t offset = kCount; offset-- > 0;) {
      members.push_back(aclCreateTensor(nullptr, 0, ACL_INT32, nullptr, offset, ACL_FORMAT_ND,
                                        &storage, 1, all.data));
    }
    return aclCreateTensorList(members.data(), members.size());
  };
  aclTensorList* const x = elements_of(values);
  aclTensorList* const out = elements_of(copies);
  const auto run_with = [](const Call& call,
                           std::initializer_list<std::pair<size_t, void*>> lists) {
    Invocation invocation(call);
    for (const auto& [argument, list] : lists) invocation.handles[argument] = list;
    require(invocation.plan());
    return invocation.launch();
  };
  EXPECT_THAT(run_with(foreach_copy_call({}, {}), {{0, x}, {1, out}}), Succeeds());
  EXPECT_THAT(run_with(foreach_sub_scalar_call({}, five, {}), {{0, out}, {2, out}}), Succeeds());
  EXPECT_THAT(run_with(stack_call({}, 0, stacked.view({kCount}, {-1}, kCount - 1)), {{0, out}}),
              Succeeds());
  EXPECT_THAT(stacked, HoldsBytes(counting(ACL_INT32, {kCount}, -5).bytes()));
  EXPECT_THAT(aclDestroyTensorList(x), Succeeds());
  EXPECT_THAT(aclDestroyTensorList(out), Succeeds());
}

// Past every threshold, with none of them shrunk.
TEST(Load, DataLargerThanTheCaches) {
  if (under_sanitizer())
    GTEST_SKIP() << "too slow; the operator suite takes these paths on small data";
  constexpr int64_t kRows = 4099;
  constexpr int64_t kColumns = 4101;
  constexpr int64_t kCount = kRows * kColumns;
  const SparseMapping memory(8 * kCount);
  auto* const first = reinterpret_cast<int32_t*>(memory.data());
  int32_t* const second = first + kCount;
  for (int32_t i = 0; i < kCount; ++i) first[i] = i;
  const Tensor x = borrowed(first, ACL_INT32, {kCount});
  const Tensor out = borrowed(second, ACL_INT32, {kCount});
  const auto mistakes = [&](int64_t (*expected)(int64_t)) {
    int64_t count = 0;
    for (int64_t i = 0; i < kCount; ++i) count += second[i] != expected(i) ? 1 : 0;
    return count;
  };
  const ThreadCount threads(3);
  EXPECT_THAT(foreach_copy({x.view({kRows, kColumns}, {1, kRows})}, {out}), Succeeds());
  EXPECT_EQ(mistakes([](int64_t i) { return i / kColumns + i % kColumns * kRows; }), 0);
  EXPECT_THAT(foreach_sub_scalar({x}, tensor<int32_t>({7}), {out}), Succeeds());
  EXPECT_THAT(put(out, x.view({kCount}, {-1}, kCount - 1), x, true), Succeeds());
  EXPECT_EQ(mistakes([](int64_t) { return kCount - 8; }), 0);
  // Two updates to each element, scattered by a transposition.
  const Tensor scattered = x.view({2, kColumns, kRows}, {0, 1, kColumns});
  EXPECT_THAT(put(out, scattered, scattered, true), Succeeds());
  EXPECT_EQ(mistakes([](int64_t i) { return kCount - 8 + 2 * i; }), 0);
  EXPECT_THAT(stack({x.slice(0, kCount / 3), x.slice(1, kCount / 3), x.slice(2, kCount / 3)}, 1,
                    out.shaped({kCount / 3, 3})),
              Succeeds());
  EXPECT_THAT(zero(out.slice(1, kCount / 2)), Succeeds());
  EXPECT_EQ(mistakes([](int64_t i) { return i <= kCount / 2 ? 0 : i / 3 + i % 3; }), 0);
}

TEST(Load, MoreThan2To32Elements) {
  if (under_sanitizer()) GTEST_SKIP() << "its shadow memory would not be sparse";
  // The first 4 GiB are one small file mapped again and again. Only the last page is its own.
  constexpr int64_t kPiece = 4 << 20;
  constexpr int64_t kCount = 4 * kGiB + 100;
  const SparseMapping memory(kCount + 1);
  const int file = memfd_create("piece", 0);
  ASSERT_EQ(ftruncate(file, kPiece), 0);
  for (int64_t at = 0; at < 4 * kGiB; at += kPiece) {
    ASSERT_NE(mmap(memory.data() + at, kPiece, PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0),
              MAP_FAILED);
  }
  close(file);
  uint8_t* const bytes = memory.data();
  bytes[kCount] = 9;
  const Tensor all = borrowed(bytes, ACL_UINT8, {kCount});
  const auto samples = [&] {
    return Bytes{bytes[0], bytes[kPiece - 1], bytes[kCount - 1], bytes[kCount]};
  };
  const SparseMapping source(kCount);
  source.data()[kCount - 1] = 7;
  bytes[0] = bytes[kPiece - 1] = 1;
  EXPECT_THAT(foreach_copy({borrowed(source.data(), ACL_UINT8, {kCount})}, {all}), Succeeds());
  EXPECT_EQ(samples(), (Bytes{0, 0, 7, 9}));
  bytes[0] = bytes[kPiece - 1] = 1;
  EXPECT_THAT(zero(all), Succeeds());
  EXPECT_EQ(samples(), (Bytes{0, 0, 0, 9}));
}

TEST(AbsurdSizes, AreRefusedAtOnceUnderAMemoryCap) {
  if (under_sanitizer()) GTEST_SKIP() << "sanitizers cannot run under a cap on address space";
  in_fresh_process({}, [] {
    constexpr int64_t kAbsurd = int64_t{1} << 44;
    const SparseMapping large(2 * kGiB);
    const rlimit memory_cap = {3 * kGiB, 3 * kGiB};
    const rlimit processor_seconds = {5, 5};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &memory_cap), 0);
    ASSERT_EQ(setrlimit(RLIMIT_CPU, &processor_seconds), 0);

    void* block = nullptr;
    EXPECT_THAT(aclrtMalloc(&block, 2 * kGiB, ACL_MEM_MALLOC_HUGE_FIRST),
                FailsWith(kNoDeviceMemory, "2147483648"));
    const aclTensor* const member = nullptr;
    for (const uint64_t size : {uint64_t{kGiB}, uint64_t{1} << 61, UINT64_MAX}) {
      EXPECT_EQ(aclCreateTensorList(&member, size), nullptr);
      EXPECT_THAT(take_messages(), testing::HasSubstr("aclCreateTensorList"));
    }

    const Tensor small = tensor<int32_t>({1, 2});
    const Tensor repeated = small.view({kAbsurd}, {0}, 1);
    const Tensor claimed = borrowed(small.data, ACL_INT32, {kAbsurd});
    EXPECT_THAT(foreach_copy({repeated}, {small}), FailsWith(kTiling, "out[0]"));
    EXPECT_THAT(foreach_copy({repeated}, {repeated}), FailsWith(kInvalid, "out[0]"));
    EXPECT_THAT(foreach_sub_scalar({repeated}, small.slice(0, 1), {claimed}),
                FailsWith(kInvalid, "out[0]"));
    EXPECT_THAT(stack({repeated}, 0, claimed.shaped({1, kAbsurd})), FailsWith(kInvalid, "out"));
    EXPECT_THAT(put(noise(ACL_INT32, {2}), repeated, repeated),
                FailsWith(kInvalid, "spans only 1"));
    constexpr int64_t kMostUpdates = int64_t{1} << 32;
    const Tensor most = small.view({kMostUpdates}, {0}, 1);
    EXPECT_THAT(put(noise(ACL_INT32, {2}), most, most), FailsWith(kInvalid, "index[0] is 2"));
    const ThreadCount threads(2);
    const Tensor first_row_bad = tensor<int32_t>({2, 0, 0, 0}).view({4, kMostUpdates / 4}, {1, 0});
    EXPECT_THAT(put(noise(ACL_INT32, {2}), first_row_bad, most),
                FailsWith(kInvalid, "index[0] is 2"));
    EXPECT_THAT(zero(small.with_storage_dims({}).view({1 << 22, 1 << 22}, {1, 1})),
                FailsWith(kInvalid, "selfRef"));

    // Transposing in place needs a second copy, for which there is no room.
    const Tensor matrix = borrowed(large.data(), ACL_UINT8, {1 << 15, 1 << 16});
    large.data()[1] = 5;
    EXPECT_THAT(foreach_copy({tensor<uint8_t>({9}), matrix.view({1 << 16, 1 << 15}, {1, 1 << 16})},
                             {matrix.slice(0, 1), matrix}),
                FailsWith(kOutOfMemory, "aclnnForeachCopy", "memory"));
    EXPECT_EQ((Bytes{large.data()[0], large.data()[1]}), (Bytes{0, 5}));
    run_every_operator(1, nullptr);
  });
}

TEST(SmallStack, HoldsTheDeepestPaths) {
  in_fresh_process({"OPENACLNN_THREADS=1"}, [] {
    openaclnnTestShrinkThresholds(OPENACLNN_TEST_STREAMING);
    pthread_attr_t documented;
    pthread_attr_init(&documented);
    pthread_attr_setstacksize(&documented, size_t{64} << 10);
    pthread_setattr_default_np(&documented);
    on_threads(1, [](int) {
      run_every_operator(1, nullptr);
      // A chain of casts, into a transposition that is staged for streaming.
      Tensors inputs(5, tensor<int32_t>({1, 2}));
      inputs.push_back(tensor(ACL_FLOAT16, {1, 2}));
      const Tensor out = noise(ACL_DOUBLE, {2, 6});
      EXPECT_THAT(run(stack_call(inputs, 1, out)), Succeeds());
      EXPECT_THAT(out, Holds({1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2}));
      // The same casts of transposed inputs.
      const Tensor ones = tensor(ACL_FLOAT16, std::vector<double>(900, 1));
      const Tensors transposed = {ones.view({30, 30}, {1, 30}),
                                  tensor(std::vector<int32_t>(900, 1)).view({30, 30}, {1, 30})};
      const Tensor blocks = noise(ACL_DOUBLE, {30, 30, 2});
      EXPECT_THAT(run(stack_call(transposed, 2, blocks)), Succeeds());
      EXPECT_THAT(blocks, HoldsBytes(encode(ACL_DOUBLE, std::vector<double>(1800, 1))));
      // And of inputs whose columns have gaps, which are closed first.
      const Tensor sparse =
          tensor(ACL_FLOAT16, std::vector<double>(3200, 1)).view({40, 40}, {2, 80});
      const Tensor pairs = noise(ACL_DOUBLE, {40, 40, 2});
      EXPECT_THAT(run(stack_call({sparse, sparse}, 2, pairs)), Succeeds());
      EXPECT_THAT(pairs, HoldsBytes(encode(ACL_DOUBLE, std::vector<double>(3200, 1))));
      // Or lie a page apart, and are packed first.
      const Tensor crowded =
          tensor(ACL_FLOAT16, std::vector<double>(81'920, 1)).view({40, 40}, {1, 2048});
      EXPECT_THAT(run(stack_call({crowded, crowded}, 2, pairs)), Succeeds());
      // Or are a broadcast of short permuted axes.
      const Tensor shuffled =
          tensor(Bytes(4096, 1)).view({2, 8, 2, 8, 2, 8, 4}, {0, 8, 0, 1, 0, 512, 64});
      const Tensor with_sign = shuffled.as(ACL_INT8).view(shuffled.shape, *shuffled.strides);
      const Tensor bytes = noise(ACL_INT8, {2, 8, 2, 8, 2, 8, 4, 2});
      EXPECT_THAT(run(stack_call({with_sign, shuffled}, 7, bytes)), Succeeds());
      EXPECT_THAT(bytes, HoldsBytes(Bytes(32'768, 1)));
      // Or are reversed, broadcast and permuted at once, and cast by way of FLOAT.
      const Tensor tangled = tensor(std::vector<int32_t>(1 << 16, 1))
                                 .view({64, 3, 17, 2, 2, 2}, {-2, 0, 512, 128, 1, 256}, 126);
      const Tensor halves = noise(ACL_FLOAT16, {64, 3, 17, 2, 2, 2, 2});
      EXPECT_THAT(run(stack_call({tangled, tangled}, 4, halves)), Succeeds());
      EXPECT_THAT(halves, HoldsBytes(encode(ACL_FLOAT16, std::vector<double>(52'224, 1))));
      // Put packs its operands and locates its positions, a batch at a time.
      const Tensor self = tensor(ACL_COMPLEX128, std::vector<double>(900)).view({30, 30}, {1, 30});
      const Tensor index = counting(ACL_INT64, {30, 30}).view({30, 30}, {1, 30});
      EXPECT_THAT(put(self, index, tensor(ACL_COMPLEX128, {1}).view({30, 30}, {0, 0})), Succeeds());
      EXPECT_THAT(self, HoldsBytes(encode(ACL_COMPLEX128, std::vector<double>(900, 1))));
    });
  });
}

TEST(TileMemory, GoesWithItsThread) {
  in_fresh_process({}, [] {
    const auto allocated = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
    const auto live_and_end = [] { on_threads(1, [](int) { run_every_operator(1, nullptr); }); };
    live_and_end();
    const size_t before = allocated();
    for (int i = 0; i < 64; ++i) live_and_end();
    EXPECT_LT(allocated(), before + (1 << 20));
  });
}

// With every thread-specific key taken, no thread can be given any.
TEST(TileMemory, IsMissedBeforeTheFirstWrite) {
  in_fresh_process({}, [] {
    float x[] = {1, 2, 3, 4};
    float out[] = {0, 0, 0, 0};
    const Tensor from = borrowed(x, ACL_FLOAT, {4});
    const Tensor to = borrowed(out, ACL_FLOAT, {4});
    Invocation invocation(foreach_copy_call({from.slice(0, 2), from.view({2}, {-1}, 3)},
                                            {to.slice(0, 2), to.slice(2, 2)}));
    require(invocation.plan());
    pthread_key_t last = 0;
    for (pthread_key_t key = 0; pthread_key_create(&key, nullptr) == 0;) last = key;
    EXPECT_THAT(invocation.launch_and_wait(), FailsWith(kOutOfMemory, "memory"));
    EXPECT_THAT(out, testing::Each(0));
    pthread_key_delete(last);
    require(invocation.plan());
    EXPECT_THAT(invocation.launch_and_wait(), Succeeds());
    EXPECT_THAT(out, testing::ElementsAre(1, 2, 4, 3));
  });
}

}  // namespace
}  // namespace openaclnn::test
