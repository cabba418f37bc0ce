// Device, pinned and virtual memory: who may touch it, and until when.
#include <set>

#include "strict/fixture.h"
#include "support/physical_memory.h"

namespace openaclnn::test {
namespace {

using StrictMemory = Strict;

void* device_block(size_t size) {
  void* block = nullptr;
  require(aclrtMalloc(&block, size, ACL_MEM_MALLOC_HUGE_FIRST));
  return block;
}

void* pinned_block(size_t size) {
  void* block = nullptr;
  require(aclrtMallocHost(&block, size));
  return block;
}

// Every copy and fill of four bytes to or from the address.
void expect_refused(void* address, const std::string& cause) {
  const auto is_refused = [&] { return FailsWith(kRefused, cause); };
  constexpr aclrtMemcpyKind kAny = ACL_MEMCPY_DEFAULT;
  int32_t host = 0;
  EXPECT_THAT(aclrtMemcpy(address, 4, &host, 4, kAny), is_refused());
  EXPECT_THAT(aclrtMemcpy(&host, 4, address, 4, kAny), is_refused());
  EXPECT_THAT(aclrtMemcpyAsync(address, 4, &host, 4, kAny, nullptr), is_refused());
  EXPECT_THAT(aclrtMemcpyAsync(&host, 4, address, 4, kAny, nullptr), is_refused());
  EXPECT_THAT(aclrtMemcpy2d(address, 2, &host, 2, 2, 2, kAny), is_refused());
  EXPECT_THAT(aclrtMemcpy2d(&host, 2, address, 2, 2, 2, kAny), is_refused());
  EXPECT_THAT(aclrtMemset(address, 4, 0, 4), is_refused());
  EXPECT_THAT(aclrtMemsetAsync(address, 4, 0, 4, nullptr), is_refused());
}

TEST_F(StrictMemory, IsFreshWithAllBitsSet) {
  for (const auto allocate : {aclrtMalloc, aclrtMallocAlign32}) {
    void* block = nullptr;
    require(allocate(&block, 1001, ACL_MEM_MALLOC_HUGE_FIRST));
    Bytes content(1001);
    require(aclrtMemcpy(content.data(), 1001, block, 1001, kDown));
    EXPECT_EQ(content, Bytes(1001, 0xff));
    require(aclrtFree(block));
  }
  auto* const pinned = static_cast<uint8_t*>(pinned_block(1001));
  EXPECT_EQ(Bytes(pinned, pinned + 1001), Bytes(1001, 0xff));
  require(aclrtFreeHost(pinned));
}

TEST_F(StrictMemory, TheHostCanReachOnlyLivePinnedMemory) {
  EXPECT_FALSE(host_can_read(counter.data));
  void* const pinned = pinned_block(4);
  EXPECT_TRUE(host_can_read(pinned));
  require(aclrtFreeHost(pinned));
  EXPECT_FALSE(host_can_read(pinned));
}

TEST_F(StrictMemory, BothSidesOfACopyMustBeWhereItsKindSays) {
  int32_t plain[2] = {};
  int32_t* const pinned = new_pinned(8);
  const struct {
    aclrtMemcpyKind kind;
    bool to_device;
    bool from_device;
  } kinds[] = {{kUp, true, false},
               {kDown, false, true},
               {kAcross, true, true},
               {ACL_MEMCPY_HOST_TO_HOST, false, false},
               {ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE, true, false}};
  for (void* dst : std::vector<void*>{counter.data, pinned, plain}) {
    for (void* src : std::vector<void*>{one.data, pinned + 1, plain + 1}) {
      EXPECT_THAT(aclrtMemcpy(dst, 4, src, 4, ACL_MEMCPY_DEFAULT), Succeeds());
      for (const auto& entry : kinds) {
        const aclrtMemcpyKind kind = entry.kind;
        const auto verdict = [&] {
          if (entry.to_device != (dst == counter.data)) return FailsWith(kRefused, "kind", "dst");
          if (entry.from_device != (src == one.data)) return FailsWith(kRefused, "kind", "src");
          return Succeeds();
        };
        EXPECT_THAT(aclrtMemcpy(dst, 4, src, 4, kind), verdict());
        if (kind == kUp || kind == kDown) {
          EXPECT_THAT(aclrtMemcpy2d(dst, 2, src, 2, 2, 2, kind), verdict());
        }
        if (kind == ACL_MEMCPY_HOST_TO_HOST) continue;
        EXPECT_THAT(aclrtMemcpyAsync(dst, 4, src, 4, kind, stream), verdict());
        require(aclrtSynchronizeStream(stream));
      }
    }
  }
}

TEST_F(StrictMemory, AFillTakesDeviceOrPinnedMemory) {
  int32_t plain = 1;
  EXPECT_THAT(aclrtMemset(&plain, 4, 0, 4), FailsWith(kRefused, "devPtr"));
  EXPECT_THAT(aclrtMemsetAsync(&plain, 4, 0, 4, stream), FailsWith(kRefused, "devPtr"));
  int32_t* const pinned = new_pinned();
  EXPECT_THAT(aclrtMemsetAsync(pinned, 4, 0xff, 4, stream), Succeeds());
  require(aclrtSynchronizeStream(stream));
  EXPECT_EQ((Dims{plain, *pinned}), (Dims{1, -1}));
}

TEST_F(StrictMemory, AnOperandMustBeOnTheDevice) {
  int32_t plain[16] = {};
  for (int32_t* data : {&plain[0], new_pinned(64)}) {
    for_every_operand([&](const Call& call, Tensor& operand, const std::string& label) {
      operand.data = data;
      EXPECT_THAT(queue(call, stream), FailsWith(kInvalid, call.name, label, "aclrtMalloc"));
    });
  }
}

TEST_F(StrictMemory, ARangeMayNotLeaveItsBlock) {
  const Tensor block = noise(ACL_UINT8, {512});
  const Tensor neighbour = noise(ACL_UINT8, {512});
  EXPECT_THAT(aclrtMemset(block.at_byte(508), 4, 0, 4), Succeeds());
  expect_refused(block.at_byte(509), "only 3 are left");
  expect_refused(block.at_byte(512), "outside its block");
  expect_refused(neighbour.at_byte(-4), "outside its block");
  expect_refused(new_pinned(6) + 1, "only 2 are left");
}

TEST_F(StrictMemory, ThatIsFreedIsRefusedWithTheCallThatFreedIt) {
  for (const size_t size : {size_t{256}, size_t{1} << 20}) {
    void* const block = device_block(size);
    void* const pinned = pinned_block(size);
    require(aclrtFree(block));
    require(aclrtFreeHost(pinned));
    // An ordinary allocator would give these the same addresses.
    const Tensor successor = tensor(Bytes(size));
    new_pinned(size);
    expect_refused(block, "aclrtFree has released it");
    expect_refused(pinned, "aclrtFreeHost has released it");
    EXPECT_THAT(queue(zero_call(borrowed(block, ACL_FLOAT, {4})), stream),
                FailsWith(kInvalid, "selfRef", "aclrtFree has released it"));
    EXPECT_THAT(aclrtFree(block), FailsWith(kBadArgument, "aclrtFree has released it"));
    EXPECT_THAT(aclrtFreeHost(pinned), FailsWith(kRefused, "aclrtFreeHost has released it"));
  }
}

TEST_F(StrictMemory, AddressesAreNotUsedAgainSoon) {
  void* const first = device_block(64);
  require(aclrtFree(first));
  std::set<void*> seen = {first};
  for (size_t i = 0; i < 10'000; ++i) {
    void* const block = i < 9000 ? device_block(64) : pinned_block(64);
    ASSERT_TRUE(seen.insert(block).second) << i;
    require(i < 9000 ? aclrtFree(block) : aclrtFreeHost(block));
  }
  expect_refused(first, "freed long ago");
}

TEST_F(StrictMemory, IsReleasedAtItsStartAndByItsOwnCall) {
  int32_t plain = 0;
  int32_t* const pinned = new_pinned(8);
  for (void* address : std::vector<void*>{counter.at_byte(1), pinned, &plain})
    EXPECT_THAT(aclrtFree(address), FailsWith(kBadArgument, "devPtr"));
  for (void* address : std::vector<void*>{pinned + 1, counter.data, &plain})
    EXPECT_THAT(aclrtFreeHost(address), FailsWith(kRefused, "hostPtr"));
}

TEST_F(StrictMemory, ThatCannotBeHadGetsTheUsualStatus) {
  void* block = nullptr;
  EXPECT_THAT(aclrtMallocHost(nullptr, 4), FailsWith(kBadArgument, "hostPtr"));
  EXPECT_THAT(aclrtMallocHost(&block, 0), FailsWith(kBadArgument, "size"));
  EXPECT_THAT(aclrtMallocHost(&block, size_t{1} << 50), FailsWith(kNoDeviceMemory));
  EXPECT_THAT(aclrtMalloc(&block, size_t{1} << 50, ACL_MEM_MALLOC_HUGE_FIRST),
              FailsWith(kNoDeviceMemory));
  EXPECT_EQ(block, nullptr);
}

TEST_F(StrictMemory, ThatIsVirtualIsUsableOnlyWhileItIsMapped) {
  void* start = nullptr;
  aclrtDrvMemHandle physical = nullptr;
  require(aclrtReserveMemAddress(&start, 2 * kGranule, 0, nullptr, 0));
  require(aclrtMallocPhysical(&physical, kGranule, &kDeviceMemory, 0));
  const Tensor low = borrowed(start, ACL_INT32, {1});
  const Tensor high = low.with_data(low.at_byte(kGranule));
  expect_refused(start, "not mapped");

  require(aclrtMapMem(low.data, kGranule, 0, physical, 0));
  EXPECT_FALSE(host_can_read(start));
  require(decrement(low, stream));
  EXPECT_THAT(decrement(low, other_stream), FailsWith(kInvalid, "race"));
  EXPECT_THAT(aclrtUnmapMem(low.data), FailsWith(kRefused, "aclnnForeachSubScalar"));
  EXPECT_THAT(aclrtFree(start), FailsWith(kBadArgument));
  require(aclrtSynchronizeStream(stream));
  EXPECT_THAT(aclrtUnmapMem(low.data), Succeeds());
  EXPECT_THAT(decrement(low, stream), FailsWith(kInvalid, "not mapped"));

  require(aclrtMapMem(high.data, kGranule, 0, physical, 0));
  EXPECT_EQ(value_of(high), -2) << "the content moves with the handle";
  EXPECT_THAT(aclrtReleaseMemAddress(start), FailsWith(kRefused, "aclrtUnmapMem"));
  require(aclrtUnmapMem(high.data));
  EXPECT_THAT(aclrtReleaseMemAddress(start), Succeeds());
  expect_refused(start, "aclrtReleaseMemAddress has released it");
  EXPECT_THAT(aclrtMapMem(start, kGranule, 0, physical, 0), FailsWith(kRefused, "released"));
  require(aclrtFreePhysical(physical));
}

// torch-npu takes pieces until one is refused, and would otherwise map them all.
TEST_F(StrictMemory, PhysicalMemoryRunsOutBeforeItIsMapped) {
  size_t free = 0;
  size_t total = 0;
  require(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  for (int round = 0; round < 2; ++round) {
    std::vector<aclrtDrvMemHandle> pieces;
    aclError status = ACL_SUCCESS;
    while (status == ACL_SUCCESS && pieces.size() <= 64) {
      aclrtDrvMemHandle piece = nullptr;
      status = aclrtMallocPhysical(&piece, total / 64, &kDeviceMemory, 0);
      if (status == ACL_SUCCESS) pieces.push_back(piece);
    }
    EXPECT_THAT(status, FailsWith(kNoDeviceMemory, "out of memory"));
    EXPECT_FALSE(pieces.empty());
    for (aclrtDrvMemHandle piece : pieces) require(aclrtFreePhysical(piece));
  }
}

}  // namespace
}  // namespace openaclnn::test
