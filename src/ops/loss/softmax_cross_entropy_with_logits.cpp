#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "cpu/normalization/softmax.h"
#include "ops/generated/loss.h"
#include "ops/rules.h"

namespace openaclnn {

Status SoftmaxCrossEntropyWithLogits::check() const {
  TRY(require_supported_dtypes(plan, {features, labels}));
  TRY(require_rank_between(features, 2, 2));
  const Extents shape(*features);
  TRY(require_shape(labels, shape));
  TRY(require_result(features->dtype, {shape[0]}, loss));
  return require_result(features->dtype, shape, backprop);
}

Status SoftmaxCrossEntropyWithLogits::run() const {
  if (features->empty()) {
    cpu::fill_with_zeros(*loss);
    return kOk;
  }
  const int64_t classes = features->axes()[1].extent;
  const cpu::DenseInput logits(features);
  const cpu::DenseInput shares(labels);
  const cpu::DenseOutput losses(plan, loss, ACL_DOUBLE);
  const cpu::DenseOutput gradients(plan, backprop);
  cpu::with_computed_type(features->dtype, [&]<class T> {
    const cpu::Parallel rows(loss->count, 40 * classes, 2 * classes * int64_t{sizeof(T)});
    rows.run([&](int64_t first, int64_t end, std::byte* scratch) {
      T* const buffer = reinterpret_cast<T*>(scratch);
      for (int64_t row = first; row < end; ++row) {
        const int64_t at = row * classes;
        T* const gradient = cpu::widened_place(gradients.view(), at, buffer);
        losses.elements<double>()[row] = cpu::softmax_kernels<T>().cross_entropy(
            cpu::read_widened(logits.view(), at, classes, buffer),
            cpu::read_widened(shares.view(), at, classes, buffer + classes), gradient, classes);
        cpu::write_narrowed(gradients.view(), at, classes, gradient);
      }
    });
  });
  losses.finish();
  gradients.finish();
  return kOk;
}

}  // namespace openaclnn
