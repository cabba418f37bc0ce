#include <cstring>

#include "support/support.h"

namespace openaclnn::test {
namespace {

struct Allocator {
  const char* name;
  aclError (*allocate)(void**, size_t);
  aclError (*release)(void*);
  int32_t foreign_status;
};

constexpr Allocator kAllocators[] = {
    {"aclrtMalloc", [](void** p, size_t n) { return aclrtMalloc(p, n, ACL_MEM_MALLOC_HUGE_FIRST); },
     aclrtFree, kBadArgument},
    {"aclrtMallocAlign32",
     [](void** p, size_t n) { return aclrtMallocAlign32(p, n, ACL_MEM_MALLOC_NORMAL_ONLY); },
     aclrtFree, kBadArgument},
    {"aclrtMallocHost", aclrtMallocHost, aclrtFreeHost, kRefused}};

// The asynchronous forms have the same rules, and on eager streams the same effect.
using Copy = aclError (*)(void*, size_t, const void*, size_t, aclrtMemcpyKind);
using Fill = aclError (*)(void*, size_t, int32_t, size_t);

constexpr Copy kCopies[] = {
    aclrtMemcpy, [](void* dst, size_t max, const void* src, size_t count, aclrtMemcpyKind kind) {
      return aclrtMemcpyAsync(dst, max, src, count, kind, nullptr);
    }};
constexpr Fill kFills[] = {aclrtMemset, [](void* dst, size_t max, int32_t value, size_t count) {
                             return aclrtMemsetAsync(dst, max, value, count, nullptr);
                           }};

constexpr aclrtMemcpyKind kUp = ACL_MEMCPY_HOST_TO_DEVICE;
constexpr aclrtMemcpyKind kDown = ACL_MEMCPY_DEVICE_TO_HOST;

aclrtMemcpyKind kind_numbered(uint32_t number) { return static_cast<aclrtMemcpyKind>(number); }

TEST(Malloc, GivesAlignedBlocks) {
  for (const Allocator& allocator : kAllocators) {
    for (const size_t size : {1U, 63U, 4097U, 1U << 20}) {
      void* block = nullptr;
      ASSERT_THAT(allocator.allocate(&block, size), Succeeds());
      EXPECT_EQ(reinterpret_cast<uintptr_t>(block) % 512, 0U);
      std::memset(block, 1, size);
      EXPECT_THAT(allocator.release(block), Succeeds());
    }
  }
}

TEST(Malloc, TakesAnUnknownPolicy) {
  void* block = nullptr;
  EXPECT_THAT(aclrtMalloc(&block, 8, static_cast<aclrtMemMallocPolicy>(12345)), Succeeds());
  EXPECT_THAT(aclrtFree(block), Succeeds());
}

TEST(Malloc, RefusesNullAndImpossibleSizes) {
  for (const Allocator& allocator : kAllocators) {
    void* block = nullptr;
    EXPECT_THAT(allocator.allocate(nullptr, 8), FailsWith(kBadArgument, allocator.name, "NULL"));
    EXPECT_THAT(allocator.allocate(&block, 0), FailsWith(kBadArgument, allocator.name, "size"));
    EXPECT_THAT(allocator.allocate(&block, SIZE_MAX),
                FailsWith(kBadArgument, allocator.name, "size"));
    EXPECT_THAT(allocator.allocate(&block, size_t{1} << 60),
                FailsWith(kNoDeviceMemory, allocator.name));
    EXPECT_EQ(block, nullptr);
  }
}

TEST(Free, RefusesAllButTheStartOfALiveBlockOfItsKind) {
  for (const Allocator& allocator : kAllocators) {
    const Allocator& other_kind = kAllocators[allocator.release == aclrtFree ? 2 : 0];
    const StatusMatcher is_refused = FailsWith(allocator.foreign_status);
    void* block = nullptr;
    require(allocator.allocate(&block, 128));
    EXPECT_THAT(allocator.release(nullptr), FailsWith(kBadArgument, "NULL"));
    EXPECT_THAT(allocator.release(static_cast<void*>(&block)), is_refused);
    EXPECT_THAT(allocator.release(static_cast<char*>(block) + 64), is_refused);
    EXPECT_THAT(other_kind.release(block), FailsWith(other_kind.foreign_status));
    EXPECT_THAT(allocator.release(block), Succeeds());
    EXPECT_THAT(allocator.release(block), is_refused);
  }
}

TEST(Memcpy, CopiesWhateverDirectionIsStated) {
  const uint8_t host[] = {7, 8, 9};
  for (const Copy copy : kCopies) {
    for (uint32_t kind = 1; kind <= 5; ++kind) {
      const Tensor device = counting(ACL_UINT8, {4});
      EXPECT_THAT(copy(device.at_byte(1), 3, host, 2, kind_numbered(kind)), Succeeds());
      EXPECT_THAT(device, Holds({0, 7, 8, 3}));
    }
  }
}

TEST(Memcpy, OnlyTheSynchronousFormCopiesWithinTheHost) {
  int from = 1;
  int to = 2;
  EXPECT_THAT(aclrtMemcpyAsync(&to, 4, &from, 4, ACL_MEMCPY_HOST_TO_HOST, nullptr),
              FailsWith(kNotSupported, "kind"));
  EXPECT_EQ(to, 2);
  EXPECT_THAT(aclrtMemcpy(&to, 4, &from, 4, ACL_MEMCPY_HOST_TO_HOST), Succeeds());
  EXPECT_EQ(to, 1);
}

TEST(Memcpy, TakesOverlappingRanges) {
  for (const Copy copy : kCopies) {
    const Tensor device = counting(ACL_UINT8, {4});
    EXPECT_THAT(copy(device.data, 4, device.data, 4, ACL_MEMCPY_DEVICE_TO_DEVICE), Succeeds());
    EXPECT_THAT(copy(device.at_byte(1), 3, device.data, 3, ACL_MEMCPY_DEVICE_TO_DEVICE),
                Succeeds());
    EXPECT_THAT(device, Holds({0, 0, 1, 2}));
  }
}

TEST(Memcpy, ChecksItsArgumentsInOrder) {
  const Tensor device = counting(ACL_UINT8, {4});
  const uint8_t host[4] = {};
  for (const Copy copy : kCopies) {
    EXPECT_THAT(copy(nullptr, 0, nullptr, 0, kind_numbered(99)), Succeeds());
    EXPECT_THAT(copy(nullptr, 1, host, 4, kUp), FailsWith(kBadArgument, "dst"));
    EXPECT_THAT(copy(device.data, 1, nullptr, 4, kUp), FailsWith(kBadArgument, "src"));
    for (const uint32_t kind : {6U, 7U, 8U, uint32_t{INT32_MAX}}) {
      EXPECT_THAT(copy(device.data, 1, host, 4, kind_numbered(kind)),
                  FailsWith(kBadArgument, "kind"));
    }
    EXPECT_THAT(copy(device.data, 3, host, 4, kUp), FailsWith(kRefused, "destMax", "3", "4"));
    EXPECT_THAT(copy(device.data, 3, device.data, 4, kUp), FailsWith(kRefused, "destMax"));
  }
  EXPECT_THAT(device, Holds({0, 1, 2, 3}));
}

TEST(Memory, NoRangeMayLeaveItsBlock) {
  for (const Allocator& allocator : kAllocators) {
    void* block = nullptr;
    require(allocator.allocate(&block, 10));
    std::memset(block, 1, 10);
    uint8_t* const inside = static_cast<uint8_t*>(block) + 4;
    Bytes host(16, 2);
    for (const size_t count : {size_t{7}, SIZE_MAX}) {
      for (const Copy copy : kCopies) {
        EXPECT_THAT(copy(inside, SIZE_MAX, host.data(), count, kUp), FailsWith(kRefused));
        EXPECT_THAT(copy(host.data(), SIZE_MAX, inside, count, kDown), FailsWith(kRefused));
      }
      for (const Fill fill : kFills)
        EXPECT_THAT(fill(inside, SIZE_MAX, 0, count), FailsWith(kRefused, "devPtr"));
    }
    EXPECT_THAT(aclrtMemcpy2d(inside, 5, host.data(), 2, 2, 2, kUp),
                FailsWith(kRefused, "dst", "block"));
    EXPECT_THAT(aclrtMemcpy2d(host.data(), 2, inside, 5, 2, 2, kDown),
                FailsWith(kRefused, "src", "block"));
    EXPECT_EQ(Bytes(inside - 4, inside + 6), Bytes(10, 1));
    EXPECT_EQ(host, Bytes(16, 2));
    EXPECT_THAT(aclrtMemcpy(inside, 6, host.data(), 6, kUp), Succeeds());
    require(allocator.release(block));
  }
}

TEST(Memset, WritesTheLowByte) {
  for (const Fill fill : kFills) {
    const Tensor device = counting(ACL_UINT8, {4});
    EXPECT_THAT(fill(device.at_byte(1), 3, 0x1234, 2), Succeeds());
    EXPECT_THAT(device, Holds({0, 0x34, 0x34, 3}));
  }
}

TEST(Memset, ChecksItsArguments) {
  const Tensor device = counting(ACL_UINT8, {4});
  for (const Fill fill : kFills) {
    EXPECT_THAT(fill(nullptr, 0, 9, 0), Succeeds());
    EXPECT_THAT(fill(nullptr, 1, 9, 4), FailsWith(kBadArgument, "devPtr"));
    EXPECT_THAT(fill(device.data, 3, 9, 4), FailsWith(kRefused, "maxCount", "3", "4"));
  }
  EXPECT_THAT(device, Holds({0, 1, 2, 3}));
}

TEST(Memcpy2d, CopiesRowsAndLeavesThePadding) {
  const uint8_t host[] = {10, 11, 12, 13, 14, 15};
  for (const aclrtMemcpyKind kind : {kUp, kDown, ACL_MEMCPY_DEFAULT}) {
    // The last row needs no padding.
    const Tensor device = counting(ACL_UINT8, {5});
    EXPECT_THAT(aclrtMemcpy2d(device.data, 3, host, 4, 2, 2, kind), Succeeds());
    EXPECT_THAT(device, Holds({10, 11, 2, 14, 15}));
  }
}

TEST(Memcpy2d, ChecksItsArguments) {
  const Tensor device = counting(ACL_UINT8, {4});
  void* const dst = device.data;
  uint8_t src[4] = {};
  EXPECT_THAT(aclrtMemcpy2d(dst, 2, src, 2, 0, 2, kUp), Succeeds());
  EXPECT_THAT(aclrtMemcpy2d(dst, 2, src, 2, 2, 0, kUp), Succeeds());
  EXPECT_THAT(aclrtMemcpy2d(nullptr, 2, src, 2, 2, 2, kUp), FailsWith(kBadArgument, "dst"));
  EXPECT_THAT(aclrtMemcpy2d(dst, 2, nullptr, 2, 2, 2, kUp), FailsWith(kBadArgument, "src"));
  EXPECT_THAT(aclrtMemcpy2d(dst, 1, src, 2, 2, 2, kUp), FailsWith(kBadArgument, "width", "dpitch"));
  EXPECT_THAT(aclrtMemcpy2d(dst, 2, src, 1, 2, 2, kUp), FailsWith(kBadArgument, "width", "spitch"));
  EXPECT_THAT(aclrtMemcpy2d(dst, 2, src, 2, 2, 2, kind_numbered(0)),
              FailsWith(kBadArgument, "kind"));
  EXPECT_THAT(aclrtMemcpy2d(dst, 2, src, 2, 2, 2, kind_numbered(5)),
              FailsWith(kBadArgument, "kind"));
  EXPECT_THAT(aclrtMemcpy2d(dst, 2, src, 2, 2, 2, kind_numbered(3)),
              FailsWith(kNotSupported, "kind"));
  EXPECT_THAT(aclrtMemcpy2d(dst, SIZE_MAX, src, 1, 1, 2, kUp), FailsWith(kRefused, "dst"));
  EXPECT_THAT(aclrtMemcpy2d(dst, size_t{1} << 63, src, 1, 1, 3, kUp), FailsWith(kRefused, "dst"));
  EXPECT_THAT(device, Holds({0, 1, 2, 3}));
}

TEST(Memcpy2d, HasLimitsOnWidthAndHeight) {
  const Bytes host(5242881, 1);
  const DeviceBuffer device(host);
  const auto copy = [&](size_t width, size_t height) {
    return aclrtMemcpy2d(device.data(), width, host.data(), width, width, height, kUp);
  };
  EXPECT_THAT(copy(5000000, 1), Succeeds());
  EXPECT_THAT(copy(5000001, 1), FailsWith(kRefused, "width"));
  EXPECT_THAT(copy(1, 5242880), Succeeds());
  EXPECT_THAT(copy(1, 5242881), FailsWith(kRefused, "height"));
}

TEST(MemInfo, ReportsTheHostsMemoryForEveryKind) {
  size_t free = 0;
  size_t total = 0;
  for (uint32_t attr = 0; attr <= 17; ++attr) {
    free = total = 0;
    EXPECT_THAT(aclrtGetMemInfo(static_cast<aclrtMemAttr>(attr), &free, &total), Succeeds());
    EXPECT_TRUE(0 < free && free <= total) << free << " of " << total;
  }
  EXPECT_THAT(aclrtGetMemInfo(static_cast<aclrtMemAttr>(18), &free, &total),
              FailsWith(107016, "attr", "18"));
  EXPECT_THAT(aclrtGetMemInfo(ACL_HBM_MEM, nullptr, &total), FailsWith(kBadArgument, "free"));
  EXPECT_THAT(aclrtGetMemInfo(ACL_HBM_MEM, &free, nullptr), FailsWith(kBadArgument, "total"));
}

}  // namespace
}  // namespace openaclnn::test
