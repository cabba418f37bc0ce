#include "ops/matmul/multiplication.h"

#include <cmath>

#include "cpu/dense/dense.h"
#include "cpu/matmul/product.h"
#include "ops/matmul/cube_math.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

bool sums_over_batch(const Multiplication& m) { return m.sum && m.sum->over_batch; }

// The types that are supported all have a common one.
DType type_of_product(const Multiplication& m) {
  const DType product = promote(m.a->dtype, m.b->dtype).value_or(ACL_FLOAT);
  return m.sum ? promote(product, m.sum->addend->dtype).value_or(ACL_FLOAT) : product;
}

Status require_factor(const Plan& plan, const Operand& factor, int rank) {
  TRY(require_supported_dtype(plan, factor));
  return rank == Multiplication::kAnyRank ? require_rank_between(factor, 1, kMaxRank)
                                          : require_rank_between(factor, rank, rank);
}

// A vector has no axis of rows or of columns in the result.
Status find_shape_of_product(const Multiplication& m, Extents& shape) {
  const Extents a(*m.a), b(*m.b);
  const int64_t a_depth = a[a.size() - 1], b_depth = b[b.size() == 1 ? 0 : b.size() - 2];
  if (a_depth != b_depth) {
    return invalid("{} has shape {} and {} has {}, but the inner extents {} and {} must be equal",
                   m.a.name(), a, m.b.name(), b, a_depth, b_depth);
  }
  if (!sums_over_batch(m)) {
    TRY(find_batch(m.a, m.b, shape));
  } else if (a[0] != b[0]) {
    return invalid("{} has {} matrices, but needs the {} of {}", m.b.name(), b[0], a[0],
                   m.a.name());
  }
  if (a.size() > 1) shape.push_back(a[a.size() - 2]);
  if (b.size() > 1) shape.push_back(b[b.size() - 1]);
  return kOk;
}

template <class T>
T coefficient_as(const Scalar& value) {
  if constexpr (std::is_same_v<T, float>) {
    return value.to_float();
  } else if constexpr (std::is_same_v<T, double>) {
    return value.to_double();
  } else {
    return static_cast<T>(value.to_int64());
  }
}

template <class T>
void multiply_matrices(const Multiplication& m, const View& a, const View& b, const View& out,
                       const View& addend) {
  const T alpha = m.sum ? coefficient_as<T>(m.sum->alpha) : 1;
  const T beta = m.sum ? coefficient_as<T>(m.sum->beta) : 0;
  cpu::Product<T>(a, b, out, alpha, beta, &addend).run();
}

}  // namespace

Status find_batch(const Operand& a, const Operand& b, Extents& batch) {
  const auto extent = [](const View& view, size_t from_end) {
    return from_end <= view.rank ? view.axes()[view.rank - from_end].extent : 1;
  };
  for (size_t i = std::max(a->rank, b->rank); i > 2; --i) {
    const int64_t first = extent(*a, i), second = extent(*b, i);
    if (first != second && first != 1 && second != 1) {
      return invalid("{} has shape {} and {} has {}, whose batch axes cannot be broadcast",
                     a.name(), Shape{a->axes()}, b.name(), Shape{b->axes()});
    }
    batch.push_back(first == 1 ? second : first);
  }
  return kOk;
}

Status require_coefficient(const char* name, const Scalar& value, DType result) {
  TRY(require_real({name}, value));
  if (is_float(result) || value.is_whole() || std::abs(value.to_double()) < 0x1p63) {
    return kOk;
  }
  return invalid("{} is {}, but for a result of {} it must be within INT64", name, value, result);
}

Status Multiplication::check() const {
  TRY(require_factor(plan, a, a_rank));
  TRY(require_factor(plan, b, b_rank));
  TRY(require_cube_math_type(cube_math_type));
  Extents shape;
  TRY(find_shape_of_product(*this, shape));
  if (sum) {
    const Operand& addend = sum->addend;
    TRY(require_supported_dtype(plan, addend));
    TRY(addend.parameter == out.parameter ? require_shape(addend, shape)
                                          : require_broadcastable_to(addend, shape));
    TRY(require_coefficient("beta", sum->beta, type_of_product(*this)));
    TRY(require_coefficient("alpha", sum->alpha, type_of_product(*this)));
  }
  return require_result(type_of_product(*this), shape, out);
}

Status Multiplication::run() const {
  if (out->empty()) return kOk;
  Extents shape;
  TRY(find_shape_of_product(*this, shape));
  const DType type = type_of_product(*this);
  // Integers wrap to the type of the result before they are cast.
  const cpu::DenseOutput result(plan, out, is_float(type) ? out->dtype : type);

  Subview left = *a, right = *b, target = result.view().reshape(shape);
  Subview addend = sum ? Subview(*sum->addend).expand(shape) : target;
  if (b->rank == 1) {
    right = right.unsqueeze(1);
    target = target.unsqueeze(target.rank);
    addend = addend.unsqueeze(addend.rank);
  }
  if (a->rank == 1) {
    left = left.unsqueeze(0);
    target = target.unsqueeze(target.rank - 1U);
    addend = addend.unsqueeze(addend.rank - 1U);
  }
  // The sum over a batch is one product, of its matrices laid side by side and stacked.
  std::optional<cpu::DenseInput> side_by_side, stacked;
  if (sums_over_batch(*this)) {
    const int64_t depth = a->count / shape[0];
    left = side_by_side.emplace(left.transpose(0, 1), a->dtype).view().reshape({shape[0], depth});
    right = stacked.emplace(right, b->dtype).view().reshape({depth, shape[1]});
  }

  if (type == ACL_DOUBLE) {
    multiply_matrices<double>(*this, left, right, target, addend);
  } else if (is_float(type)) {
    multiply_matrices<float>(*this, left, right, target, addend);
  } else {
    multiply_matrices<uint64_t>(*this, left, right, target, addend);
  }
  result.finish();
  return kOk;
}

}  // namespace openaclnn
