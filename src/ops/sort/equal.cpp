// Whether tensors are equal, and whether a tensor has a number.
#include <algorithm>
#include <array>
#include <atomic>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/sort/key_array.h"
#include "ops/creation/element.h"
#include "ops/generated/sort.h"
#include "ops/rules.h"
#include "ops/sort/compared.h"

namespace openaclnn {
namespace {

// Of the same shape.
bool have_equal_elements(const View& a, const View& b) {
  const DType dtype = compared_type(a, b);
  const cpu::DenseInput dense_a(a, dtype);
  const cpu::DenseInput dense_b(b, dtype);
  const cpu::SortKeys keys(dtype, cpu::SortOrder::ascending);
  std::atomic<bool> equal = true;
  cpu::Parallel(a.count, 16).run([&](int64_t first, int64_t end, std::byte*) {
    constexpr int64_t kBlock = 256;
    std::array<int64_t, kBlock> keys_a;
    std::array<int64_t, kBlock> keys_b;
    for (; first < end && equal; first += kBlock) {
      const int64_t count = std::min(kBlock, end - first);
      keys.make(dense_a.elements() + first * keys.element_size(), count, keys_a.data());
      keys.make(dense_b.elements() + first * keys.element_size(), count, keys_b.data());
      if (!std::equal(keys_a.begin(), keys_a.begin() + count, keys_b.begin(),
                      [&keys](int64_t x, int64_t y) { return keys.are_equal(x, y); })) {
        equal = false;
      }
    }
  });
  return equal;
}

Status write_truth(bool truth, const Operand& out) {
  cpu::fill(*out, Scalar(&truth, ACL_BOOL));
  return kOk;
}

class Matches {
 public:
  Matches(const View& tensor, const Scalar& number)
      : keys_(tensor, compared_type(tensor, number)),
        sought_(cpu::KeyArray(view_of_number(number), compared_type(tensor, number))[0]) {}

  bool at(int64_t position) const { return keys_.are_equal(keys_[position], sought_); }
  bool any() const {
    return !keys_.is_nan(sought_) && std::ranges::find(keys_.all(), sought_) != keys_.all().end();
  }

 private:
  cpu::KeyArray keys_;
  int64_t sought_;
};

}  // namespace

Status Equal::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_supported_dtype(plan, other));
  return require_result(ACL_BOOL, {}, out);
}

Status Equal::run() const {
  return write_truth(same_shape(self->axes(), other->axes()) && have_equal_elements(*self, *other),
                     out);
}

Status IsInScalarTensor::check() const {
  TRY(require_real({"element"}, element));
  TRY(require_supported_dtype(plan, test_elements));
  return require_result(ACL_BOOL, {}, out);
}

Status IsInScalarTensor::run() const {
  return write_truth(Matches(*test_elements, element).any() != invert, out);
}

Status IsInTensorScalar::check() const {
  TRY(require_supported_dtype(plan, elements));
  TRY(require_real({"testElement"}, test_element));
  return require_result(ACL_BOOL, Extents(*elements), out);
}

Status IsInTensorScalar::run() const {
  const Matches matches(*elements, test_element);
  const cpu::DenseOutput truths(plan, out, ACL_BOOL);
  cpu::Parallel(out->count, 16).run([&](int64_t first, int64_t end, std::byte*) {
    bool* const to = truths.elements<bool>();
    for (int64_t i = first; i < end; ++i) to[i] = matches.at(i) != invert;
  });
  truths.finish();
  return kOk;
}

}  // namespace openaclnn
