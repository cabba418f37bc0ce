// Allocation 1, 2, 3... fails in turn. The call says so, writes nothing and leaks nothing.

#include "faults/heap.h"
#include "run/harness.h"

namespace openaclnn::test::one_call {
namespace {

using Attempt = std::function<aclError(openaclnnError*)>;

struct Sweeps {
  // `is_untouched` also puts back what a call has written.
  static void sweep(const Attempt& attempt, const std::function<bool()>& is_untouched) {
    int64_t failures = 0;
    for (const bool persists : {false, true}) {
      for (int64_t successes = 0;; ++successes) {
        ASSERT_EQ(attempt(nullptr), 0);  // It makes again what a failure has dropped.
        is_untouched();
        openaclnnError error{};
        heap::start_failing(successes, persists);
        const aclError status = attempt(&error);
        const bool was_hit = heap::stop_failing() < 0;
        ASSERT_EQ(is_untouched(), status != 0) << successes << ": " << error.message;
        if (!was_hit) break;
        if (status == 0) continue;
        ++failures;
        ASSERT_EQ(error.kind, OPENACLNN_ERROR_MEMORY) << successes << ": " << error.message;
      }
    }
    EXPECT_GT(failures, 0);
  }

  // Strict mode remembers the blocks that were freed, so only the plain CPU ends where it began.
  static void sweep_without_leaks(const Attempt& attempt,
                                  const std::function<bool()>& is_untouched) {
    sweep(attempt, is_untouched);
    if (has_device()) return;
    const int64_t before = heap::live_bytes();
    sweep(attempt, is_untouched);
    EXPECT_EQ(heap::live_bytes(), before);
  }

  void sweep_call(const char* name, std::vector<Given> given, const Stream* stream = nullptr) {
    const Invocation call(name, std::move(given));
    const auto attempt = [&](openaclnnError* error) {
      if (stream == nullptr) return call.run(nullptr, error);
      const aclError status = call.run(*stream, error);
      const aclError waited = openaclnnSynchronizeStream(*stream, status == 0 ? error : nullptr);
      return status != 0 ? status : waited;
    };
    sweep_without_leaks(attempt, [&] { return restore(); });
  }

  bool restore() {
    const bool is_untouched = values == start && buffer.floats() == start;
    std::ranges::copy(start, values.begin());
    EXPECT_THAT(copy(buffer, host(values)), Succeeds());
    return is_untouched;
  }

  const Floats start = {1, 2, 3, 4, 5, 6};
  Floats values = start;
  const Buffer buffer{start};
};

class Allocations : public CpuOnly, protected Sweeps {};

TEST(AllocationsInStrictMode, LeakNothingOfTheDevices) {
  const auto body = [] {
    Sweeps sweeps;
    const Stream stream;
    const Array column = host(sweeps.values).view({3}, {2});
    sweeps.sweep_call("ForeachMulScalarV2", {column, 2, sweeps.buffer.view({3})}, &stream);
    sweeps.sweep_call("Flip", {sweeps.buffer.view({3}), numbers({integer(0)}), column});
  };
  in_fresh_process({"OPENACLNN_STRICT=1", "OPENACLNN_LEAKS=1", "OPENACLNN_REPORT=/dev/stderr"},
                   body);
}

TEST_F(Allocations, OfHostArraysWithGapsAndOverlap) {
  sweep_call("Add", {host(values).view({2}, {-2}, 2), host(values).view({2}, {}, 4), 2,
                     host(values).view({2}, {2}, 3)});
}

TEST_F(Allocations, OfListsOnAStream) {
  const Stream stream;
  std::vector<Array> members;
  members.reserve(6);
  for (int64_t i = 0; i < 6; ++i) members.push_back(buffer.view({}, {}, i));
  sweep_call("ForeachAddScalarList",
             {std::vector(6, host(values).view({})), std::vector(6, real(0.5)), members}, &stream);
}

TEST_F(Allocations, OfAShapeThatDependsOnTheData) {
  std::vector<uint8_t> mask = {0, 1, 0, 1, 0, 1};
  openaclnnForm form{};
  Invocation select("MaskedSelect", {host(values), host(mask, ACL_BOOL), buffer});
  select[2].forms = &form;
  sweep_without_leaks([&](auto* error) { return select.run(nullptr, error); },
                      [&] { return restore(); });
}

// Memory may run out between two parts, so only the last of them writes here.
TEST_F(Allocations, OfMixedListsAndANumberInABuffer) {
  const Given mixed = list({host(values).as(ACL_BF16).view({0}), host(values)});
  sweep_call("ForeachMulScalar", {mixed, buffer.view({1}, {}, 1), mixed});
}

TEST_F(Allocations, OfACopyThatOverlaps) {
  const Array to = buffer.view({3}, {2});
  const Array from = buffer.view({3}, {}, 1);
  const openaclnnArray target = to.fields();
  const openaclnnArray source = from.fields();
  sweep_without_leaks([&](auto* error) { return openaclnnCopy(&target, &source, error); },
                      [&] { return restore(); });
}

TEST_F(Allocations, OfInference) {
  openaclnnForm form{};
  Invocation add("Adds", {buffer, 1, 1, {}});
  add[3] = {nullptr, nullptr, nullptr, 1, &form};
  sweep_without_leaks([&](auto* error) { return add.infer(error); },
                      [&] { return std::exchange(form.rank, 0) == 0; });
}

TEST_F(Allocations, OfBuffersAndStreams) {
  openaclnnBuffer* made = nullptr;
  sweep_without_leaks([&](auto* error) { return openaclnnCreateBuffer(8, true, &made, error); },
                      [&] {
                        EXPECT_EQ(openaclnnDestroyBuffer(made, nullptr), 0);
                        return std::exchange(made, nullptr) == nullptr;
                      });
  openaclnnStream* stream = nullptr;
  sweep_without_leaks([&](auto* error) { return openaclnnCreateStream(&stream, error); },
                      [&] {
                        EXPECT_EQ(openaclnnDestroyStream(stream, nullptr), 0);
                        return std::exchange(stream, nullptr) == nullptr;
                      });
}

}  // namespace
}  // namespace openaclnn::test::one_call
