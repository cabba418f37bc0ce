// The checks that phase one of every operator makes, tried on each of its operands.
#include "support/support.h"

namespace openaclnn::test {
namespace {

constexpr int64_t kHuge = int64_t{1} << 62;

int32_t null_status(const Call& call) { return call.name == "aclnnStack" ? kInnerNull : kNull; }

// Every operand is refused once `spoil` has been applied to it, with `cause` in the message.
void expect_refused(Tensor (*spoil)(const Tensor&), const std::string& cause) {
  for_every_operand([&](const Call& call, Tensor& operand, const std::string& label) {
    operand = spoil(operand);
    EXPECT_THAT(run(call), FailsWith(kInvalid, call.name + "GetWorkspaceSize", label, cause));
  });
}

TEST(PhaseOne, RefusesNullResultsBeforeAllElse) {
  void* const no_arguments[3] = {};
  for (const Call& call : sample_calls()) {
    const Invocation valid(call);
    for (void* const* handles : {valid.handles.data(), +no_arguments}) {
      uint64_t size = 0;
      auto* executor = reinterpret_cast<aclOpExecutor*>(&size);
      EXPECT_THAT(call.phase_one(handles, nullptr, &executor),
                  FailsWith(kNull, call.name + "GetWorkspaceSize", "workspaceSize"));
      EXPECT_EQ(executor, nullptr);
      EXPECT_THAT(call.phase_one(handles, &size, nullptr), FailsWith(kNull, "executor"));
    }
  }
}

TEST(PhaseOne, RefusesANullArgument) {
  for (const Call& call : sample_calls()) {
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      Invocation invocation(call);
      invocation.handles[i] = nullptr;
      EXPECT_THAT(invocation.plan(), FailsWith(null_status(call), call.arguments[i].name, "NULL"));
    }
  }
}

TEST(PhaseOne, RefusesANullListMember) {
  for_every_operand([](const Call& call, Tensor& operand, const std::string& label) {
    operand.is_null = true;
    EXPECT_THAT(run(call), FailsWith(null_status(call), label, "NULL"));
  });
}

TEST(PhaseOne, LooksForNullsInAllArgumentsBeforeItReadsAny) {
  for (Call call : sample_calls()) {
    call.arguments.front().tensors.front().shape = {-1};
    call.arguments.back().tensors.back().is_null = true;
    EXPECT_THAT(run(call), FailsWith(null_status(call), "NULL")) << call;
  }
}

TEST(PhaseOne, RefusesANegativeExtent) {
  expect_refused([](const Tensor& t) { return t.view({-3}, {1}); }, "-3");
  expect_refused([](const Tensor& t) { return t.view({-2, -2}, {1, 1}); }, "-2");
  expect_refused([](const Tensor& t) { return t.view({0, -1}, {1, 1}); }, "-1");
}

TEST(PhaseOne, RefusesAnElementCountThatOverflows) {
  expect_refused([](const Tensor& t) { return t.view({kHuge, 2}, {0, 0}); }, "int64");
  expect_refused([](const Tensor& t) { return t.view({kHuge, 4, 3}, {0, 0, 0}); }, "int64");
}

TEST(PhaseOne, RefusesAByteSpanThatOverflows) {
  expect_refused([](const Tensor& t) { return t.with_storage_dims({}).view({2}, {kHuge}); },
                 "int64");
  expect_refused([](const Tensor& t) { return t.with_storage_dims({}).view({5}, {kHuge}); },
                 "int64");
  expect_refused([](const Tensor& t) { return t.with_storage_dims({}).view({1}, {1}, kHuge); },
                 "int64");
  expect_refused([](const Tensor& t) { return t.with_storage_dims({}).view({2}, {1}, INT64_MAX); },
                 "int64");
  expect_refused([](const Tensor& t) { return t.view({3}, {INT64_MIN}); }, "");
}

TEST(PhaseOne, RefusesTiledAndUnknownFormats) {
  for (const int32_t format :
       {-1, 3, 4, 12, 29, 32, 33, 50, 51, 52, 53, 54, 5, 66, INT32_MAX, INT32_MIN}) {
    for_every_operand([&](const Call& call, Tensor& operand, const std::string& label) {
      operand.format = static_cast<aclFormat>(format);
      EXPECT_THAT(run(call), FailsWith(kInvalid, label, "format")) << format;
    });
  }
}

TEST(PhaseOne, TakesPlainFormatsAtAnyRankAndNeverComparesThem) {
  for (const aclFormat format : {ACL_FORMAT_NC, ACL_FORMAT_NCL, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC,
                                 ACL_FORMAT_HWCN, ACL_FORMAT_NCDHW, ACL_FORMAT_NDHWC}) {
    for_every_operand([&](const Call& call, Tensor& operand, const std::string&) {
      operand.format = format;
      EXPECT_THAT(run(call), Succeeds()) << format;
    });
  }
}

TEST(PhaseOne, RefusesAViewThatLeavesItsStorage) {
  expect_refused([](const Tensor& t) { return t.with_storage_dims({count_of(t.shape) - 1}); },
                 "storage");
  expect_refused([](const Tensor& t) { return t.view(t.shape, Dims(t.shape.size(), 1), 8); },
                 "storage");
  expect_refused([](const Tensor& t) { return t.with_storage_dims({2, 3}).view({2, 2}, {4, 2}); },
                 "storage");
}

TEST(PhaseOne, RefusesAViewThatReachesBelowItsStorage) {
  expect_refused([](const Tensor& t) { return t.slice(-1, 1); }, "-1");
  expect_refused([](const Tensor& t) { return t.view({2}, {-2}); }, "-2");
  expect_refused([](const Tensor& t) { return t.with_storage_dims({}).view({}, {}, -1); }, "-1");
}

TEST(PhaseOne, TakesAnyEndWithoutStorageDims) {
  for_every_operand([](const Call& call, Tensor& operand, const std::string&) {
    operand.storage_dims = {};
    EXPECT_THAT(run(call), Succeeds());
  });
}

TEST(PhaseOne, DoesNotBoundEmptyViews) {
  const Tensor self = tensor<float>({1});
  EXPECT_THAT(zero(self.view({0, 5}, {1, 100}, 100)), Succeeds());
  EXPECT_THAT(zero(self.view({0}, {1}, -7).with_storage_dims({-1})), Succeeds());
  EXPECT_THAT(self, Holds({1}));
}

TEST(PhaseOne, BoundsRankZeroOnlyAtAnOffset) {
  const Tensor self = tensor<float>({1, 2}).with_storage_dims({0});
  EXPECT_THAT(zero(self.view({}, {}, 1)), FailsWith(kInvalid, "selfRef"));
  EXPECT_THAT(zero(self.shaped({})), Succeeds());
  EXPECT_THAT(self, Holds({0, 2}));
}

TEST(PhaseOne, RefusesAnOutputOfStrideZeroButTakesSuchAnInput) {
  for_every_operand([](const Call& call, Tensor& operand, const std::string& label) {
    operand.strides = Dims(operand.shape.size(), 0);
    const bool refused = call.writes(operand) && call.name != "aclnnInplaceZero";
    EXPECT_THAT(run(call), refused ? FailsWith(kInvalid, label) : Succeeds());
  });
}

TEST(PhaseOne, WantsEachOutputStrideToExceedTheReachOfTheSmallerOnes) {
  const auto copy_into = [](const Dims& shape, const Dims& strides) {
    return foreach_copy({noise(ACL_FLOAT, shape)},
                        {noise(ACL_FLOAT, {64}).view(shape, strides, 30)});
  };
  EXPECT_THAT(copy_into({2, 3}, {3, 1}), Succeeds());
  EXPECT_THAT(copy_into({2, 3}, {2, 1}), FailsWith(kInvalid, "out[0]"));
  EXPECT_THAT(copy_into({3, 2}, {-2, 5}), Succeeds());
  EXPECT_THAT(copy_into({3, 2}, {-2, 4}), FailsWith(kInvalid, "out[0]"));
  EXPECT_THAT(copy_into({2, 2}, {1, -1}), FailsWith(kInvalid, "out[0]"));
  EXPECT_THAT(copy_into({2, 2, 2}, {4, 1, 3}), FailsWith(kInvalid, "out[0]"));
  // No two of these elements coincide: the rule is conservative.
  EXPECT_THAT(copy_into({3, 2}, {2, 3}), FailsWith(kInvalid, "out[0]"));
  // Extents of 1 and empty views do not count.
  EXPECT_THAT(copy_into({1, 3, 1}, {0, 1, 1}), Succeeds());
  EXPECT_THAT(copy_into({0, 3}, {0, 0}), Succeeds());
}

TEST(PhaseOne, ReadsNoData) {
  for (Call call : sample_calls()) {
    for (Argument& argument : call.arguments) {
      for (Tensor& tensor : argument.tensors) tensor.data = nullptr;
    }
    EXPECT_THAT(plan(call), Succeeds()) << call;
  }
}

TEST(PhaseOne, WritesNoData) {
  for (const Call& call : sample_calls()) {
    const Bytes before = call.last_output().bytes();
    EXPECT_THAT(plan(call), Succeeds());
    require(aclrtSynchronizeDevice());
    EXPECT_THAT(call.last_output(), HoldsBytes(before)) << call;
  }
}

}  // namespace
}  // namespace openaclnn::test
