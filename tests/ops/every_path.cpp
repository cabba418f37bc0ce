#include "every_path.h"

namespace openaclnn::test {

void expect_on_every_path(const Call& call, const Bytes& elements, int32_t status) {
  constexpr uint32_t kLargeData =
      OPENACLNN_TEST_STREAMING | OPENACLNN_TEST_TILES | OPENACLNN_TEST_PUT;
  const std::pair<uint32_t, uint32_t> threads_and_thresholds[] = {
      {1, 0},
      {1, OPENACLNN_TEST_OTHER_MACHINE | OPENACLNN_TEST_CROWDED},
      {1, OPENACLNN_TEST_STREAMING},
      {1, OPENACLNN_TEST_STREAMING | OPENACLNN_TEST_CROWDED},
      {1, kLargeData},
      {3, OPENACLNN_TEST_THREADED},
      {4, OPENACLNN_TEST_THREADED | kLargeData}};
  const Tensor& out = call.last_output();
  const Bytes before = out.bytes();
  const TensorMatcher is_right = HoldsBytes(out.bytes_with(elements));
  Invocation invocation(call);
  for (const auto& path : threads_and_thresholds) {
    const ThreadCount count(path.first);
    openaclnnTestShrinkThresholds(path.second);
    on_every_instruction_set([&] {
      require(aclrtMemcpy(out.data, before.size(), before.data(), before.size(),
                          ACL_MEMCPY_HOST_TO_DEVICE));
      require(invocation.plan());
      EXPECT_THAT(invocation.launch_and_wait(), status == 0 ? Succeeds() : FailsWith(status));
      EXPECT_THAT(out, is_right) << call << " of " << call.arguments[0].tensors[0] << " on "
                                 << path.first << " threads with thresholds " << path.second;
    });
  }
  openaclnnTestShrinkThresholds(0);
}

void expect_copies(const Tensor& x, const Tensor& out) {
  expect_on_every_path(foreach_copy_call({x}, {out}), x.elements());
}

Tensor padded(aclDataType dtype, const Dims& shape, int64_t margin) {
  const int64_t count = count_of(shape);
  return noise(dtype, {count + 2 * margin}).slice(margin, count).shaped(shape);
}

std::vector<double> small_numbers(int64_t count, double first) {
  std::vector<double> values(static_cast<size_t>(count));
  for (size_t i = 0; i < values.size(); ++i) values[i] = first + static_cast<double>(i % 101);
  return values;
}

Tensor view_of_numbers(aclDataType dtype, const Dims& shape, const Dims& strides, double first) {
  return tensor(dtype, small_numbers(reach_of(shape, strides), first)).view(shape, strides);
}

int64_t reach_of(const Dims& shape, const Dims& strides) {
  int64_t last = 0;
  for (size_t i = 0; i < shape.size(); ++i) last += (shape[i] - 1) * strides[i];
  return last + 1;
}

}  // namespace openaclnn::test
