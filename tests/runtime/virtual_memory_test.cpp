// Reserved addresses, physical memory and mappings.
#include "support/physical_memory.h"
#include "support/support.h"

namespace openaclnn::test {
namespace {

// Four granules of addresses, and three of physical memory.
struct Pool {
  Pool() {
    require(aclrtReserveMemAddress(&start, 3 * kGranule + 5, 0, nullptr, 1));
    for (aclrtDrvMemHandle& piece : pieces)
      require(aclrtMallocPhysical(&piece, kGranule, &kDeviceMemory, 0));
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    for (int granule = 0; granule < 4; ++granule) aclrtUnmapMem(at(granule));
    for (aclrtDrvMemHandle piece : pieces) aclrtFreePhysical(piece);
    take_messages();
    expect_success(aclrtReleaseMemAddress(start));
  }

  uint8_t* at(int granule) const { return static_cast<uint8_t*>(start) + granule * kGranule; }
  aclError map(int granule, int piece) const {
    return aclrtMapMem(at(granule), kGranule, 0, pieces[piece], 0);
  }
  // Clears the last byte before a granule, and its first.
  Outcome zero_across(int granule) const {
    Invocation invocation(zero_call(borrowed(at(granule) - 1, ACL_UINT8, {2})));
    require(invocation.plan());
    const aclnnStatus status = invocation.launch_and_wait();
    return {status, take_messages()};
  }

  void* start = nullptr;
  aclrtDrvMemHandle pieces[3] = {};
};

TEST(VirtualMemory, ComesInGranulesOfTwoMebibytes) {
  aclrtPhysicalMemProp kind = kDeviceMemory;
  size_t granularity = 0;
  require(aclrtMemGetAllocationGranularity(&kind, ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED,
                                           &granularity));
  EXPECT_EQ(granularity, size_t{kGranule});
  const Pool pool;
  EXPECT_EQ(reinterpret_cast<uintptr_t>(pool.start) % kGranule, 0U);
  EXPECT_THAT(pool.map(3, 0), Succeeds()) << "the reservation is rounded up";
}

TEST(VirtualMemory, AViewMaySpanAdjacentMappingsButNoGap) {
  const Pool pool;
  EXPECT_THAT(pool.zero_across(1), FailsWith(kInvalid, "selfRef", "not mapped"));
  require(pool.map(0, 0));
  EXPECT_THAT(pool.zero_across(1), FailsWith(kInvalid, "selfRef", "were mapped"));
  require(pool.map(2, 2));
  require(pool.map(1, 1));
  require(aclrtMemset(pool.start, 3 * kGranule, 7, 3 * kGranule));
  EXPECT_THAT(pool.zero_across(2), Succeeds());
  EXPECT_EQ(Bytes(pool.at(2) - 2, pool.at(2) + 2), (Bytes{7, 0, 0, 7}));

  require(aclrtUnmapMem(pool.at(1)));
  EXPECT_THAT(pool.zero_across(1), FailsWith(kInvalid, "were mapped"));
  EXPECT_THAT(pool.zero_across(2), FailsWith(kInvalid, "not mapped"));
  EXPECT_THAT(aclrtMemset(pool.at(1), 1, 0, 1), FailsWith(kRefused, "devPtr", "not mapped"));
  EXPECT_THAT(aclrtMemset(pool.at(1) - 1, 2, 0, 2), FailsWith(kRefused, "devPtr"));
  EXPECT_EQ(pool.at(1)[-1], 7);
}

TEST(VirtualMemory, ContentFollowsThePhysicalMemory) {
  const Pool pool;
  require(pool.map(0, 0));
  pool.at(0)[5] = 1;
  require(aclrtUnmapMem(pool.at(0)));
  require(pool.map(0, 1));
  pool.at(0)[5] = 2;
  require(pool.map(2, 0));
  EXPECT_EQ(pool.at(2)[5], 1);
  require(aclrtFreePhysical(pool.pieces[1]));
  EXPECT_EQ(pool.at(0)[5], 2) << "freed memory lasts while it is mapped";
  EXPECT_THAT(aclrtUnmapMem(pool.at(0)), Succeeds());
  EXPECT_THAT(pool.map(0, 1), FailsWith(kDeadHandle, "handle"));
}

TEST(VirtualMemory, IsNotSharedWithAChild) {
  const Pool pool;
  require(pool.map(0, 0));
  *pool.at(0) = 1;
  EXPECT_EQ(in_fork([&] { return ++*pool.at(0); }), 2);
  EXPECT_EQ(*pool.at(0), 1);
}

TEST(VirtualMemory, RefusesAMappingThatDoesNotFit) {
  const Pool pool;
  require(pool.map(1, 0));
  aclrtDrvMemHandle piece = pool.pieces[1];
  EXPECT_THAT(pool.map(1, 1), FailsWith(kRefused, "overlap"));
  EXPECT_THAT(pool.map(4, 1), FailsWith(kRefused, "virPtr"));
  EXPECT_THAT(pool.map(2, 0), FailsWith(ACL_ERROR_FEATURE_UNSUPPORTED, "mapped already"));
  EXPECT_THAT(aclrtMapMem(pool.at(2) + 4096, kGranule, 0, piece, 0), FailsWith(kRefused, "virPtr"));
  for (const size_t size : {size_t{0}, size_t{2 * kGranule}, SIZE_MAX})
    EXPECT_THAT(aclrtMapMem(pool.at(2), size, 0, piece, 0), FailsWith(kRefused, "size"));
  EXPECT_THAT(aclrtMapMem(pool.at(2), kGranule, 1, piece, 0), FailsWith(kBadArgument, "offset"));
  EXPECT_THAT(aclrtMapMem(pool.at(2), kGranule, 0, piece, 1), FailsWith(kBadArgument, "flags"));

  const aclrtPhysicalMemProp kind = kDeviceMemory;
  require(aclrtMallocPhysical(&piece, kGranule + 1, &kind, 0));
  EXPECT_THAT(aclrtMapMem(pool.at(0), 2 * kGranule, 0, piece, 0), FailsWith(kRefused, "overlap"));
  EXPECT_THAT(aclrtMapMem(pool.at(3), 2 * kGranule, 0, piece, 0), FailsWith(kRefused, "reserved"));
  require(aclrtFreePhysical(piece));
}

TEST(VirtualMemory, IsReleasedOnlyInTheWayThatItWasMade) {
  const Pool pool;
  require(pool.map(0, 0));
  EXPECT_THAT(aclrtFree(pool.start), FailsWith(kBadArgument, "devPtr"));
  EXPECT_THAT(aclrtReleaseMemAddress(pool.start), FailsWith(kRefused, "aclrtUnmapMem"));
  EXPECT_THAT(aclrtReleaseMemAddress(pool.at(1)), FailsWith(kRefused, "virPtr"));
  EXPECT_THAT(aclrtUnmapMem(pool.at(0) + 1), FailsWith(kRefused, "virPtr"));
  EXPECT_THAT(aclrtUnmapMem(pool.at(1)), FailsWith(kRefused, "virPtr"));
}

TEST(VirtualMemory, RefusesBadRequests) {
  void* out = nullptr;
  aclrtPhysicalMemProp kind = kDeviceMemory;
  EXPECT_THAT(aclrtReserveMemAddress(&out, 0, 0, nullptr, 0), FailsWith(kBadArgument, "size"));
  EXPECT_THAT(aclrtReserveMemAddress(&out, 1, 3, nullptr, 0), FailsWith(kBadArgument, "alignment"));
  EXPECT_THAT(aclrtReserveMemAddress(&out, 1, 0, &kind, 0), FailsWith(kBadArgument, "expectPtr"));
  EXPECT_THAT(aclrtReserveMemAddress(&out, 1, 0, nullptr, 2), FailsWith(kBadArgument, "flags"));
  for (const size_t size : {size_t{1} << 57, SIZE_MAX}) {
    EXPECT_THAT(aclrtReserveMemAddress(&out, size, 0, nullptr, 0), FailsWith(kNoDeviceMemory));
    EXPECT_THAT(aclrtMallocPhysical(&out, size, &kind, 0), FailsWith(kNoDeviceMemory));
  }
  EXPECT_THAT(aclrtMallocPhysical(&out, 1, nullptr, 0), FailsWith(kBadArgument, "prop"));
  kind.location.id = 1;
  EXPECT_THAT(aclrtMallocPhysical(&out, 1, &kind, 0), FailsWith(ACL_ERROR_RT_INVALID_DEVICEID));
  kind.location = {0, ACL_MEM_LOCATION_TYPE_FORCE_INT32};
  EXPECT_THAT(aclrtMallocPhysical(&out, 1, &kind, 0), FailsWith(kBadArgument, "location.type"));
  EXPECT_EQ(out, nullptr);
}

TEST(VirtualMemory, IsDeviceMemoryInStrictMode) {
  in_fresh_process({"OPENACLNN_STRICT=1"}, [] {
    require(aclrtSetDevice(0));
    const Pool pool;
    require(pool.map(0, 0));
    require(pool.map(1, 1));
    EXPECT_THAT(pool.zero_across(1), Succeeds());
    Bytes around(4);
    require(aclrtMemcpy(around.data(), 4, pool.at(1) - 2, 4, ACL_MEMCPY_DEVICE_TO_HOST));
    EXPECT_EQ(around, (Bytes{0xFF, 0, 0, 0xFF}));
    require(aclrtMemsetAsync(pool.at(1), 1, 0, 1, nullptr));
    EXPECT_THAT(aclrtUnmapMem(pool.at(1)), FailsWith(kRefused, "aclrtMemsetAsync"));
    EXPECT_THAT(aclrtUnmapMem(pool.at(0)), Succeeds());
    require(aclrtSynchronizeStream(nullptr));
  });
}

}  // namespace
}  // namespace openaclnn::test
