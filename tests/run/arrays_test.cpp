// Arrays of the host and views of buffers, as operands and in openaclnnCopy.

#include <sys/mman.h>
#include <unistd.h>

#include <numeric>

#include "run/harness.h"

namespace openaclnn::test::one_call {
namespace {

Floats counting(size_t count) {
  Floats values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

// Its parameter says whether the memory is a buffer's.
class Layouts : public testing::TestWithParam<bool> {
 protected:
  Array all() { return GetParam() ? buffer_.view({8}) : host(values_); }
  Floats contents() const { return GetParam() ? buffer_.floats() : values_; }

 private:
  Floats values_ = counting(8);
  Buffer buffer_{values_};
};

INSTANTIATE_TEST_SUITE_P(OnTheHostAndInABuffer, Layouts, testing::Bool());

TEST_P(Layouts, NegativeStrides) {
  EXPECT_THAT(run("Neg", {all().view({3}, {-1}, 2), all().view({3}, {-2}, 7)}), Succeeds());
  EXPECT_EQ(contents(), (Floats{0, 1, 2, 0, 4, -1, 6, -2}));
}

TEST_P(Layouts, BroadcastInputs) {
  EXPECT_THAT(run("ForeachCopy", {all().view({2, 2}, {0, 2}, 1), all().view({2, 2}, {1, 2}, 4)}),
              Succeeds());
  EXPECT_EQ(contents(), (Floats{0, 1, 2, 3, 1, 1, 3, 3}));
}

TEST_P(Layouts, InterleavedColumns) {
  EXPECT_THAT(run("ForeachNeg", {list({all().view({2}, {4}), all().view({2}, {4}, 3)}),
                                 list({all().view({2}, {4}, 1), all().view({2}, {4}, 3)})}),
              Succeeds());
  EXPECT_EQ(contents(), (Floats{0, 0, 2, -3, 4, -4, 6, -7}));
}

TEST_P(Layouts, AnInputThatOverlapsIsReadFirst) {
  EXPECT_THAT(run("ForeachCopy", {all().view({5}), all().view({5}, {}, 2)}), Succeeds());
  EXPECT_EQ(contents(), (Floats{0, 1, 0, 1, 2, 3, 4, 7}));
}

TEST_P(Layouts, InPlaceWithGaps) {
  const Array odd = all().view({4}, {2}, 1);
  EXPECT_THAT(run("Mul", {odd, odd, odd}), Succeeds());
  EXPECT_EQ(contents(), (Floats{0, 1, 2, 9, 4, 25, 6, 49}));
}

TEST_P(Layouts, AnOutputKeepsWhatTheCallDoesNotWrite) {
  Integers index = {1};
  Floats source = {-1};
  EXPECT_THAT(run("InplacePut", {all().view({3}, {3}), host(index), host(source), true}),
              Succeeds());
  EXPECT_EQ(contents(), (Floats{0, 1, 2, 2, 4, 5, 6, 7}));
}

TEST_P(Layouts, RankZeroAndEmpty) {
  EXPECT_THAT(run("Neg", {all().view({}, {}, 3), all().view({}, {}, 7)}), Succeeds());
  EXPECT_THAT(run("Neg", {Array{.shape = {0, 2}}, all().view({0, 2}, {5, 7}, 99)}), Succeeds());
  EXPECT_EQ(contents(), (Floats{0, 1, 2, 3, 4, 5, 6, -3}));
}

TEST_P(Layouts, OnlyAFillWritesElementsThatCoincide) {
  EXPECT_THAT(run("InplaceFillScalar", {all().view({3, 2}, {0, 2}, 1), 9}), Succeeds());
  EXPECT_THAT(run("InplaceOne", {all().view({5}, {0})}), Succeeds());
  EXPECT_THAT(run("InplaceFillTensor", {all(), all().view({2}, {0})}),
              FailsWith(kInvalid, "value"));
  EXPECT_THAT(run("InplaceZero", {all().view({2, 2}, {1, 1}, 5)}), Succeeds());
  EXPECT_THAT(run("InplaceOne", {all().view({2, 2}, {1, 1}, 5)}),
              FailsWith(kInvalid, "may coincide"));
  EXPECT_THAT(run("Neg", {all().view({2}), all().view({2}, {0}, 4)}),
              FailsWith(kInvalid, "may coincide"));
  EXPECT_EQ(contents(), (Floats{1, 9, 2, 9, 4, 0, 0, 0}));
}

TEST_P(Layouts, AShapeThatDependsOnTheDataComesBack) {
  std::vector<uint8_t> mask = {0, 1, 1};
  Stream stream;
  openaclnnForm form{};
  Invocation select("MaskedSelect",
                    {all().view({3}), host(mask, ACL_BOOL), all().view({3}, {}, 4)});
  select[2].forms = &form;
  EXPECT_THAT(select.run(stream), Succeeds());
  EXPECT_EQ(form.dtype, ACL_FLOAT);
  EXPECT_EQ(shape_of(form), Integers{2});
  EXPECT_THAT(run("MaskedSelect", {all().view({3}), host(mask, ACL_BOOL), all().view({2}, {2}, 4)}),
              FailsWith(kInvalid, "must be contiguous"));
  EXPECT_THAT(
      run("MaskedSelect", {all().view({3}), host(mask, ACL_BOOL), all().view({1}, {}, 7)}, stream),
      FailsWith(kInvalid, "the result has 2"));
  EXPECT_EQ(contents(), (Floats{0, 1, 2, 3, 1, 2, 6, 7}));
}

TEST_P(Layouts, AnyOtherOutputIsDescribedAsItWasGiven) {
  openaclnnForm form{};
  Invocation zero("InplaceZero", {all().view({2, 3}, {0, 2})});
  zero[0].forms = &form;
  EXPECT_THAT(zero.run(), Succeeds());
  EXPECT_EQ(shape_of(form), (Integers{2, 3}));
}

TEST_P(Layouts, CopyTakesAnyStridesOnEitherSide) {
  Floats values = {-1, -2, -3, -4};
  const Buffer buffer(values);
  EXPECT_THAT(copy(all().view({2}, {-3}, 3), host(values).view({2}, {2})), Succeeds());
  EXPECT_THAT(copy(all().view({2}, {}, 6), buffer.view({2}, {0}, 3)), Succeeds());
  EXPECT_THAT(copy(all().view({3}, {}, 3), all().view({3}, {}, 2)), Succeeds());
  EXPECT_EQ(contents(), (Floats{-3, 1, 2, 2, -1, 4, -4, -4}));
  EXPECT_THAT(copy(host(values).view({2}, {3}), all().view({2}, {}, 1)), Succeeds());
  EXPECT_EQ(values, (Floats{1, -2, -3, 2}));
}

TEST_P(Layouts, CopyNeitherCastsNorBroadcasts) {
  Floats values(2);
  EXPECT_THAT(copy(all().view({2}), host(values).as(ACL_INT32)),
              FailsWith(kInvalid, "to has dtype FLOAT"));
  EXPECT_THAT(copy(all().view({2}), host(values).view({1})),
              FailsWith(kInvalid, "to has shape [2]"));
  EXPECT_THAT(copy(all().view({2}, {0}), host(values)),
              FailsWith(kInvalid, "to has", "may coincide"));
  EXPECT_THAT(copy(all().view({0}), Array{.shape = {0}}), Succeeds());
  EXPECT_EQ(contents(), counting(8));
}

// A write to either of its read-only pages would crash, even of the bytes that were there.
TEST(HostArrays, NeitherGapsNorInputsAreWritten) {
  const int64_t page = sysconf(_SC_PAGESIZE);
  const auto size = static_cast<size_t>(page);
  auto* const bytes = static_cast<uint8_t*>(
      mmap(nullptr, 4 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_NE(bytes, MAP_FAILED);
  bytes[page] = 5;
  bytes[3 * page] = 6;
  ASSERT_EQ(mprotect(bytes + page, size, PROT_READ), 0);
  ASSERT_EQ(mprotect(bytes + 3 * page, size, PROT_READ), 0);
  const Array even{nullptr, bytes, ACL_UINT8, {2}, {2 * page}};
  EXPECT_THAT(run("ForeachCopy", {even.view({2}, {2 * page}, page), even}), Succeeds());
  EXPECT_THAT(run("InplaceAdds", {even, 1, 1}), Succeeds());
  EXPECT_EQ(bytes[0], 6);
  EXPECT_EQ(bytes[2 * page], 7);
  EXPECT_THAT(run("InplaceZero", {even.view({3, 2}, {0, 2 * page})}), Succeeds());
  EXPECT_EQ(bytes[2 * page], 0);
  munmap(bytes, 4 * size);
}

TEST(HostArrays, AnOffsetMayBeNegative) {
  Floats values = counting(4);
  EXPECT_THAT(run("InplaceZero", {Array{nullptr, &values[3], ACL_FLOAT, {2}, {}, -2}}), Succeeds());
  EXPECT_EQ(values, (Floats{0, 0, 0, 3}));
}

TEST(HostArrays, OverlappingOnesOfSeveralTypesStayAligned) {
  Integers words = {-1, -1};
  const Array bytes = host(words).as(ACL_UINT8).view({9}, {}, 3);
  EXPECT_THAT(run("Cast", {bytes.view({1}, {}, 8), int{ACL_INT64}, host(words).view({1}, {}, 1)}),
              Succeeds());
  EXPECT_THAT(run("ForeachZeroInplace",
                  {list({bytes.view({6}, {}, 3), host(words).as(ACL_INT32).view({1}, {}, 1)})}),
              Succeeds());
  EXPECT_EQ(words, (Integers{0xFFFFFF, 0}));
}

TEST(HostArrays, ZeroLeavesTheOtherHalfOfAByte) {
  std::vector<uint8_t> bytes = {0xFF, 0xFF, 0xFF, 0xFF};
  EXPECT_THAT(run("InplaceZero", {host(bytes, ACL_FLOAT4_E2M1).view({3}, {3}, 1)}), Succeeds());
  EXPECT_EQ(bytes, (std::vector<uint8_t>{0x0F, 0xFF, 0xF0, 0x0F}));
}

TEST(Buffers, MixWithHostArrays) {
  Floats x = {1, 2};
  const Buffer y({10, 20});
  EXPECT_THAT(run("InplaceAdd", {y, host(x), 1}), Succeeds());
  EXPECT_THAT(run("InplaceAdd", {host(x), y, 2}), Succeeds());
  EXPECT_EQ(y.floats(), (Floats{11, 22}));
  EXPECT_EQ(x, (Floats{23, 46}));
}

TEST(Buffers, BoundTheirViews) {
  const Buffer buffer({1, 2, 3, 4});
  Floats values(5);
  for (const Array& outside :
       {buffer.view({5}), buffer.view({1}, {}, 4), buffer.view({1}, {}, -1), buffer.view({2}, {-1}),
        buffer.view({2}, {4}), buffer.view({3}).as(ACL_DOUBLE), buffer.view({33}).as(ACL_INT4)}) {
    EXPECT_THAT(run("InplaceZero", {outside}), FailsWith(kInvalid, "selfRef", "its buffer has 16"));
    EXPECT_THAT(copy(host(values), outside), FailsWith(kInvalid, "from", "its buffer has 16"));
  }
  EXPECT_EQ(buffer.floats(), (Floats{1, 2, 3, 4}));
}

TEST(Buffers, MayBeClearedOrEmpty) {
  for (const int64_t count : {0, 1000}) {
    Floats values(static_cast<size_t>(count), 1);
    Array made{.shape = {count}};
    ASSERT_EQ(openaclnnCreateBuffer(values.size() * sizeof(float), true, &made.buffer, nullptr), 0);
    EXPECT_THAT(copy(host(values), made), Succeeds());
    EXPECT_EQ(values, Floats(values.size()));
    EXPECT_EQ(openaclnnDestroyBuffer(made.buffer, nullptr), 0);
  }
}

TEST(Buffers, ThatAreTooLargeAreRefused) {
  for (const uint64_t size : {uint64_t{1} << 56, UINT64_MAX}) {
    openaclnnBuffer* buffer = nullptr;
    EXPECT_THAT(outcome_of([&](auto* e) { return openaclnnCreateBuffer(size, false, &buffer, e); }),
                FailsWith(kNoDeviceMemory, "out of memory"));
    EXPECT_EQ(last_kind(), OPENACLNN_ERROR_MEMORY);
    EXPECT_EQ(buffer, nullptr);
  }
}

TEST(Buffers, HaveAHostAddressOnlyWithoutADevice) {
  const Buffer buffer({1, 2});
  void* address = buffer.buffer;
  ASSERT_EQ(openaclnnGetHostAddress(buffer.buffer, &address, nullptr), 0);
  ASSERT_EQ(address == nullptr, has_device());
  if (has_device()) return;
  static_cast<float*>(address)[1] = 5;
  EXPECT_EQ(buffer.floats(), (Floats{1, 5}));
}

TEST(Copy, KeepsTheBitsOfEveryType) {
  using ByteVector = std::vector<uint8_t>;
  for (const auto& [dtype, size] : {std::pair(ACL_BOOL, 1),
                                    {ACL_FLOAT8_E8M0, 1},
                                    {ACL_FLOAT16, 2},
                                    {ACL_UINT16, 2},
                                    {ACL_COMPLEX32, 4},
                                    {ACL_FLOAT, 4},
                                    {ACL_UINT64, 8},
                                    {ACL_COMPLEX128, 16}}) {
    ByteVector bytes(2 * static_cast<size_t>(size), 0xFF);
    bytes[0] = 0xFD;
    ByteVector swapped(bytes.size());
    const Buffer buffer(host(bytes, dtype).view({2}), static_cast<size_t>(size));
    EXPECT_THAT(copy(host(swapped, dtype).view({2}), buffer.view({2}, {-1}, 1)), Succeeds());
    std::rotate(bytes.begin(), bytes.begin() + size, bytes.end());
    EXPECT_EQ(swapped, bytes) << dtype;
  }
}

TEST(Copy, MovesHalfBytesOnlyInPairs) {
  std::vector<uint8_t> bytes = {0x21, 0x43};
  const Buffer buffer(host(bytes, ACL_UINT8), 1);
  const Array nibbles = buffer.as(ACL_INT4);
  EXPECT_THAT(copy(nibbles.view({2}), nibbles.view({2}, {}, 2)), Succeeds());
  EXPECT_THAT(copy(host(bytes, ACL_INT4).view({2, 2}), nibbles.view({2, 2})), Succeeds());
  EXPECT_THAT(copy(host(bytes, ACL_INT4).view({2}), nibbles.view({2}, {}, 1)),
              FailsWith(kInvalid, "whole bytes"));
  EXPECT_EQ(bytes, (std::vector<uint8_t>{0x43, 0x43}));
}

}  // namespace
}  // namespace openaclnn::test::one_call
