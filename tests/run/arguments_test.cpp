// Each kind of argument, its refusals, and how those come back.

#include <cmath>

#include "acl/acl.h"
#include "model/signature.h"
#include "run/harness.h"

namespace openaclnn::test::one_call {
namespace {

class Arguments : public testing::Test {
 protected:
  // For a call that must leave `out` alone.
  void expect_refusal(const Outcome& outcome, int32_t status, const char* words,
                      openaclnnErrorKind kind = OPENACLNN_ERROR_VALUE) {
    EXPECT_THAT(outcome, FailsWith(status, words));
    EXPECT_EQ(last_kind(), kind) << words;
    EXPECT_EQ(out, (Floats{7, 7, 7}));
  }

  // Of out = x + 2 * x, with one change.
  Outcome add_with(const std::function<void(Invocation&)>& change) {
    Invocation add("Add", {host(x), host(x), 2, host(out)});
    change(add);
    return add.run();
  }

  Floats x = {1, 2, 3};
  Floats out = {7, 7, 7};
};

TEST_F(Arguments, TensorsAndAScalar) {
  EXPECT_THAT(add_with([](Invocation&) {}), Succeeds());
  EXPECT_EQ(out, (Floats{3, 6, 9}));
}

TEST_F(Arguments, AListAndAnInteger) {
  EXPECT_THAT(run("Cat", {list({host(x).view({1}, {}, 2), host(x).view({2})}), -1, host(out)}),
              Succeeds());
  EXPECT_EQ(out, (Floats{3, 1, 2}));
}

TEST_F(Arguments, AnArrayOfIntegersAFlagAndADataType) {
  EXPECT_THAT(run("ReduceSum", {host(x).view({3, 1}), numbers({integer(0)}), true, int{ACL_FLOAT},
                                host(out).view({1, 1})}),
              Succeeds());
  EXPECT_EQ(out, (Floats{6, 7, 7}));
}

TEST_F(Arguments, Text) {
  Floats ones = {1, 1, 1};
  Floats exact(3);
  EXPECT_THAT(run("GeluBackwardV2", {host(ones), host(x), "none", host(exact)}), Succeeds());
  EXPECT_THAT(run("GeluBackwardV2", {host(ones), host(x), "tanh", host(out)}), Succeeds());
  EXPECT_NEAR(exact[0], 1.083315, 1e-5);
  EXPECT_NEAR(out[0], 1.082964, 1e-5);
  EXPECT_THAT(run("GeluBackwardV2", {host(ones), host(x), {}, host(out)}),
              FailsWith(kNull, "approximate is missing"));
  EXPECT_THAT(run("GeluBackwardV2", {host(ones), host(x), 1, host(out)}),
              FailsWith(kInvalid, "approximate takes only text"));
}

TEST_F(Arguments, AnOptionalOneMayBeAbsent) {
  EXPECT_THAT(run("Clamp", {host(x), {}, 2.5, host(out)}), Succeeds());
  EXPECT_EQ(out, (Floats{1, 2, 2.5}));
}

TEST_F(Arguments, ARequiredListMayBeEmpty) {
  EXPECT_THAT(run("ForeachCopy", {{}, {}}), Succeeds());
  EXPECT_THAT(run("Flip", {host(x), {}, host(out)}), Succeeds());
  EXPECT_EQ(out, x);
}

TEST_F(Arguments, AScalarKeepsEveryBitOfItsKind) {
  Integers whole(1);
  EXPECT_THAT(run("InplaceFillScalar", {host(whole), integer(INT64_MAX - 1)}), Succeeds());
  EXPECT_EQ(whole[0], INT64_MAX - 1);
  EXPECT_THAT(run("InplaceFillScalar", {host(whole), true}), Succeeds());
  EXPECT_EQ(whole[0], 1);
  std::vector<double> parts(2);
  const Array doubles = host(parts, ACL_DOUBLE);
  EXPECT_THAT(
      run("InplaceFillScalar", {doubles, openaclnnNumber{OPENACLNN_NUMBER_UNSIGNED, -1, 0, 0}}),
      Succeeds());
  EXPECT_EQ(parts[0], 0x1p64);
  EXPECT_THAT(run("InplaceFillScalar", {doubles.as(ACL_COMPLEX128).view({}),
                                        openaclnnNumber{OPENACLNN_NUMBER_COMPLEX, 0, 0.1, -0.2}}),
              Succeeds());
  EXPECT_EQ(parts, (std::vector{0.1, -0.2}));
}

TEST_F(Arguments, AFloatIsRounded) {
  std::vector<double> drawn(1);
  EXPECT_THAT(run("InplaceNormal", {host(drawn, ACL_DOUBLE), 0.1, 0, 1, 0}), Succeeds());
  EXPECT_EQ(drawn[0], double{0.1F});
}

TEST_F(Arguments, ANumberMustFitItsParameter) {
  const openaclnnNumber complex = {OPENACLNN_NUMBER_COMPLEX, 0, 1, 1};
  const openaclnnNumber vast = {OPENACLNN_NUMBER_UNSIGNED, -1, 0, 0};
  const Array matrix = host(x).view({1, 1});
  Integers index = {0};
  expect_refusal(run("Softmax", {host(x), 0.0, host(out)}), kInvalid,
                 "dim has dtype DOUBLE, but must be an integer", OPENACLNN_ERROR_TYPE);
  expect_refusal(run("Softmax", {host(x), vast, host(out)}), kInvalid,
                 "dim is 18446744073709551615, which does not fit INT64");
  expect_refusal(run("DivMod", {host(x), host(x), integer(int64_t{1} << 32), host(out)}), kInvalid,
                 "mode is 4294967296, which does not fit INT32");
  expect_refusal(run("Mm", {matrix, matrix, host(out).view({1, 1}), 256}), kInvalid,
                 "cubeMathType is 256, which does not fit INT8");
  expect_refusal(run("InplacePut", {host(out), host(index), host(x).view({1}), 2}), kInvalid,
                 "accumulate is 2, which does not fit BOOL");
  expect_refusal(run("InplaceNormal", {host(out), 1e39, 1, 1, 0}), kInvalid, "does not fit FLOAT");
  expect_refusal(run("InplaceNormal", {host(out), complex, 1, 1, 0}), kInvalid, "mean is complex",
                 OPENACLNN_ERROR_TYPE);
  expect_refusal(run("Flip", {host(x), numbers({integer(0), real(1)}), host(out)}), kInvalid,
                 "dims[1] has dtype DOUBLE", OPENACLNN_ERROR_TYPE);
  expect_refusal(
      run("Adds",
          {host(x), openaclnnNumber{static_cast<openaclnnNumberKind>(5), 0, 0, 0}, 1, host(out)}),
      kInvalid, "other is a number of kind 5");
}

TEST_F(Arguments, OnlyTheRightFieldMayBeSet) {
  expect_refusal(run("Add", {host(x), 1, 1, host(out)}), kInvalid, "other takes only arrays",
                 OPENACLNN_ERROR_TYPE);
  expect_refusal(run("Add", {host(x), host(x), host(x), host(out)}), kInvalid,
                 "alpha takes only numbers", OPENACLNN_ERROR_TYPE);
  expect_refusal(add_with([](Invocation& add) { add[0].text = ""; }), kInvalid,
                 "self takes only arrays", OPENACLNN_ERROR_TYPE);
  openaclnnForm form{};
  expect_refusal(add_with([&](Invocation& add) { add[0].forms = &form; }), kInvalid,
                 "self has forms, but is no output");
}

TEST_F(Arguments, CountsMustFit) {
  expect_refusal(run("Add", {host(x), host(x), host(out)}), kInvalid,
                 "count is 3, but it takes 4 arguments");
  for (const uint64_t count : {0, 2}) {
    expect_refusal(add_with([&](Invocation& add) { add[2].count = count; }), kInvalid,
                   "but is no list", OPENACLNN_ERROR_TYPE);
  }
  Invocation cat("Cat", {list({host(x)}), 0, host(out)});
  cat[0].count = UINT64_MAX;
  expect_refusal(cat.run(), kInvalid, "which no memory holds");
  cat[0] = {nullptr, nullptr, nullptr, 1, nullptr};
  expect_refusal(cat.run(), kNull, "tensors is missing");
}

TEST_F(Arguments, AnArrayMustBeWellFormed) {
  for (const int32_t rank : {-1, OPENACLNN_MAX_RANK + 1})
    expect_refusal(add_with([&](Invocation& add) { add.array(1).rank = rank; }), kInvalid,
                   "other has rank");
  for (const aclDataType dtype : {ACL_DT_UNDEFINED, ACL_STRING, ACL_UINT1}) {
    expect_refusal(run("InplaceZero", {host(out).as(dtype)}), kInvalid, "which no array has",
                   OPENACLNN_ERROR_TYPE);
  }
  expect_refusal(add_with([](Invocation& add) { add.array(1).shape = nullptr; }), kNull,
                 "no shape");
  expect_refusal(add_with([](Invocation& add) { add.array(1).data = nullptr; }), kNull,
                 "its data is NULL");
  expect_refusal(
      add_with([&](Invocation& add) { add.array(1).data = reinterpret_cast<char*>(x.data()) + 1; }),
      kInvalid, "must be aligned");
  expect_refusal(run("InplaceZero", {host(out).view({-1})}), kInvalid, "no extent may be negative");
  expect_refusal(run("InplaceZero", {host(out).view({INT64_MAX, 2})}), kInvalid, "overflows");
  expect_refusal(run("InplaceZero", {host(out).view({3}, {INT64_MIN})}), kInvalid, "overflows");
  expect_refusal(run("InplaceZero", {host(out).view({2}, {int64_t{1} << 58})}), kInvalid,
                 "address space");
  expect_refusal(run("InplaceZero", {host(out).view({2}, {-(int64_t{1} << 50)})}), kInvalid,
                 "address space");
}

TEST_F(Arguments, NullsAreRefused) {
  const openaclnnArray array = host(out).fields();
  openaclnnBuffer* const no_buffer = nullptr;
  void* address = nullptr;
  const auto expect_null = [&](const char* words,
                               const std::function<aclError(openaclnnError*)>& call) {
    expect_refusal(outcome_of(call), kNull, words);
    EXPECT_EQ(call(nullptr), kNull);
  };
  expect_null("name is NULL",
              [](auto* e) { return openaclnnRun(nullptr, nullptr, 0, nullptr, e); });
  expect_null("arguments is NULL",
              [](auto* e) { return openaclnnRun("Add", nullptr, 4, nullptr, e); });
  expect_null("name is NULL",
              [](auto* e) { return openaclnnInferOutputs(nullptr, nullptr, 0, e); });
  expect_null("to is NULL", [&](auto* e) { return openaclnnCopy(nullptr, &array, e); });
  expect_null("from is NULL", [&](auto* e) { return openaclnnCopy(&array, nullptr, e); });
  expect_null("buffer is NULL", [](auto* e) { return openaclnnCreateBuffer(1, true, nullptr, e); });
  expect_null("buffer is NULL",
              [&](auto* e) { return openaclnnGetHostAddress(no_buffer, &address, e); });
  expect_null("address is NULL",
              [&](auto* e) { return openaclnnGetHostAddress(no_buffer, nullptr, e); });
  expect_null("stream is NULL", [](auto* e) { return openaclnnCreateStream(nullptr, e); });
  expect_null("stream is NULL", [](auto* e) { return openaclnnSynchronizeStream(nullptr, e); });
  expect_refusal(run("Add", {host(x), {}, 1, host(out)}), kNull, "other is missing");
  EXPECT_EQ(openaclnnDestroyBuffer(nullptr, nullptr), 0);
  EXPECT_EQ(openaclnnDestroyStream(nullptr, nullptr), 0);
}

TEST_F(Arguments, DeadHandlesAreRefused) {
  Buffer buffer(x);
  const Array dead = buffer.view({3});
  buffer.destroy();
  const Buffer successor(x);
  expect_refusal(run("Neg", {dead, host(out)}), kInvalid, "the buffer of self is not live");
  expect_refusal(copy(host(out), dead), kInvalid, "the buffer of from is not live");
  EXPECT_EQ(openaclnnDestroyBuffer(dead.buffer, nullptr), kInvalid);
  void* address = nullptr;
  EXPECT_EQ(openaclnnGetHostAddress(dead.buffer, &address, nullptr), kInvalid);

  Stream stream;
  openaclnnStream* const ended = stream;
  EXPECT_THAT(stream.destroy(), Succeeds());
  for (auto* handle : {ended, reinterpret_cast<openaclnnStream*>(successor.buffer)}) {
    expect_refusal(run("InplaceZero", {host(out)}, handle), kInvalid, "is not live");
    EXPECT_EQ(openaclnnSynchronizeStream(handle, nullptr), kInvalid);
    EXPECT_EQ(openaclnnDestroyStream(handle, nullptr), kInvalid);
  }
}

TEST_F(Arguments, EveryOperatorIsFoundAndNothingElse) {
  const openaclnnArgument none{};
  for (const model::Operator& op : model::operators()) {
    const std::string name(op.name.substr(5));
    EXPECT_THAT(
        outcome_of([&](auto* e) { return openaclnnRun(name.c_str(), &none, 0, nullptr, e); }),
        FailsWith(kInvalid, "aclnn" + name + ": count is 0"));
  }
  const std::string endless(5000, 'A');
  for (const char* name : {"", "aclnnNeg", "neg", "Ne", endless.c_str()}) {
    expect_refusal(run(name, {host(x), host(out)}), kInvalid, "no operator is named",
                   OPENACLNN_ERROR_UNIMPLEMENTED);
  }
}

TEST_F(Arguments, TheOperatorsOwnRefusalsComeBack) {
  Integers index = {3};
  expect_refusal(run("Add", {host(x), host(x).view({2}), 1, host(out)}), kInvalid, "aclnnAdd: ");
  expect_refusal(run("InplacePut", {host(out), host(index), host(x).view({1}), false}), kInvalid,
                 "index[0] is 3", OPENACLNN_ERROR_INDEX);
}

TEST_F(Arguments, AFailureLeavesTheThreadsMessagesAlone) {
  take_messages();
  ASSERT_NE(openaclnnSetInstructionSet("abacus"), 0);
  const openaclnnErrorKind kind = openaclnnGetLastErrorKind();
  EXPECT_THAT(run("Softmax", {host(x), 0.5, host(out)}), FailsWith(kInvalid, "dim"));
  EXPECT_THAT(run("Softmax", {host(x), 9, host(out)}), FailsWith(kInvalid, "dim"));
  EXPECT_THAT(run("Softmax", {host(x), 0, host(out)}), Succeeds());
  EXPECT_EQ(openaclnnGetLastErrorKind(), kind);
  const std::string left = take_messages();
  EXPECT_NE(left.find("abacus"), std::string::npos);
  EXPECT_EQ(left.find("Softmax"), std::string::npos);
}

TEST_F(Arguments, SuccessLeavesTheErrorAsItIs) {
  openaclnnError error = {5, OPENACLNN_ERROR_INDEX, "earlier"};
  EXPECT_EQ(Invocation("InplaceZero", {host(out)}).run(nullptr, &error), 0);
  EXPECT_EQ(error.status, 5);
  EXPECT_STREQ(error.message, "earlier");
}

TEST_F(Arguments, InferenceNeedsNoDataAndWritesOnlyForms) {
  openaclnnForm form{};
  Invocation add("Add", {Array{.dtype = ACL_INT32, .shape = {4, 1}}, host(x), 1, {}});
  add[3] = {nullptr, nullptr, nullptr, 1, &form};
  EXPECT_THAT(add.infer(), Succeeds());
  EXPECT_EQ(form.dtype, ACL_FLOAT);
  EXPECT_EQ(shape_of(form), (Integers{4, 3}));
  EXPECT_THAT(add.run(), FailsWith(kNull, "out is missing"));
}

}  // namespace
}  // namespace openaclnn::test::one_call
