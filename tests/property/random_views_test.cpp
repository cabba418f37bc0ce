// Two streams that write views of one block race if, and only if, the views share a byte.

#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>

#include "acl/acl.h"
#include "model/arena.h"
#include "model/choices.h"
#include "model/handles.h"
#include "property/seeds.h"
#include "support/environment.h"

namespace model {
namespace {

constexpr size_t kBlockSize = 4096;
constexpr size_t kWorkspaceSize = 1024;
using ByteSet = std::bitset<kBlockSize>;

// Mostly with rows of `pitch` bytes, as slices of one array have.
Tensor choose_view(Choices& choices, int64_t pitch) {
  Tensor view;
  view.dtype = choices.among({ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64, ACL_COMPLEX128});
  const int64_t size = size_of(view.dtype);
  const bool is_slice = !choices.one_in(3);
  for (uint64_t axis = 0, rank = 1 + choices.below(is_slice ? 2 : 4); axis < rank; ++axis) {
    view.shape.push_back(choices.between(1, is_slice && axis > 0 ? 2 : 4));
    const int64_t step = !is_slice   ? choices.between(0, 16)
                         : axis == 0 ? pitch / size
                                     : choices.between(0, 2);
    view.strides.push_back(choices.one_in(3) ? -step : step);
  }
  view.offset =
      choices.between(0, 2 * pitch / size) - static_cast<int64_t>(element_span(view).begin);
  return view;
}

ByteSet bytes_of(const Tensor& view) {
  ByteSet bytes;
  const auto size = static_cast<size_t>(size_of(view.dtype));
  for (const int64_t position : positions(view)) {
    for (size_t i = 0; i < size; ++i) bytes.set(static_cast<size_t>(position) * size + i);
  }
  return bytes;
}

// A stream, and what it has yet to write.
struct Writer {
  explicit Writer(Arena& arena) : workspace(arena.allocate(kWorkspaceSize).pointer()) {
    require_status("aclrtCreateStream", aclrtCreateStream(&stream), 0);
  }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { aclrtDestroyStream(stream); }

  aclnnStatus zero(const Call& call) const {
    const Handles handles(call);
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    require_status("phase one", plan(call, handles.arguments(), &size, &executor), 0);
    return call.op->launch(workspace, size, executor, stream);
  }

  void* workspace;
  aclrtStream stream = nullptr;
  ByteSet bytes;
  std::vector<Tensor> views;
};

struct Tally {
  int races = 0;
  int interleaved = 0;
};

void try_views(Choices& choices, Tally& tally) {
  static const Operator& zero = operator_named("aclnnInplaceZero");
  Arena arena;
  const uintptr_t block = arena.allocate(kBlockSize).address;
  Writer writers[] = {Writer(arena), Writer(arena)};
  const int64_t pitch = 16 * choices.between(1, 24);
  for (int64_t left = choices.between(2, 24); left > 0; --left) {
    const uint64_t turn = choices.below(2);
    Writer& writer = writers[turn];
    const Writer& other = writers[1 - turn];
    Tensor view = choose_view(choices, pitch);
    view.data = block;
    const Call call = {&zero, {{{view}}}};
    const ByteSet bytes = bytes_of(view);
    const bool races = (bytes & other.bytes).any();
    const aclnnStatus status = writer.zero(call);
    if (status != (races ? ACLNN_ERR_PARAM_INVALID : 0)) {
      throw Mismatch("got " + std::to_string(status) + " for " + describe(call));
    }
    tally.races += races ? 1 : 0;
    if (races) continue;
    const auto is_around = [&](const Tensor& earlier) { return spans_meet(view, earlier); };
    tally.interleaved += std::ranges::any_of(other.views, is_around) ? 1 : 0;
    writer.bytes |= bytes;
    writer.views.push_back(view);
  }
}

TEST(RandomViews, RaceExactlyWhereTheyShareAByte) {
  const fuzz::Environment environment({"OPENACLNN_STRICT=1"});
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  Tally tally;
  const uint64_t cases = for_each_seed(2'000, [&](uint64_t seed) {
    const std::vector<uint8_t> bytes = noise_of(seed);
    Choices choices(bytes);
    try_views(choices, tally);
  });
  RecordProperty("races", tally.races);
  RecordProperty("interleaved", tally.interleaved);
  EXPECT_GE(tally.races, cases / 2);
  EXPECT_GE(tally.interleaved, cases / 2);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
}

}  // namespace
}  // namespace model
