// NLLLoss, NLLLoss2d and their gradients. They touch one element of the input for each target.
#include <algorithm>
#include <new>

#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/dense/widened.h"
#include "cpu/kernels/element.h"
#include "cpu/pieces.h"
#include "ops/generated/loss.h"
#include "ops/loss/reduction.h"
#include "ops/value_rules.h"

namespace openaclnn {
namespace {

size_t class_axis(const View& self) { return self.rank > 1 ? 1 : 0; }

Extents target_shape(const View& self) {
  Extents shape(self);
  shape.erase(class_axis(self));
  return shape;
}

template <class Call>
Status check_nll_inputs(const Call& call, int lowest_rank, int highest_rank) {
  TRY(require_loss_reduction(call.reduction));
  TRY(require_supported_dtypes(call.plan, {call.self, call.weight}));
  TRY(require_dtype(call.target, {ACL_INT64, ACL_INT32, ACL_UINT8}));
  TRY(require_rank_between(call.self, lowest_rank, highest_rank));
  if (call.self->rank > 1) {
    TRY(require_shape(call.target, target_shape(*call.self)));
  } else {
    TRY(require_one_element(call.target));
  }
  return require_shape(call.weight, {call.self->axes()[class_axis(*call.self)].extent});
}

Status check_nll(const NLLLoss& call, int lowest_rank, int highest_rank) {
  TRY(check_nll_inputs(call, lowest_rank, highest_rank));
  const Extents shape = call.reduction == kNoReduction ? target_shape(*call.self) : Extents{};
  TRY(require_result(call.self->dtype, shape, call.out));
  return require_result(call.self->dtype, {}, call.total_weight);
}

Status check_nll_backward(const NLLLossBackward& call, int lowest_rank, int highest_rank) {
  TRY(check_nll_inputs(call, lowest_rank, highest_rank));
  TRY(require_supported_dtypes(call.plan, {call.grad_output, call.total_weight}));
  TRY(require_one_element(call.total_weight));
  const bool has_one_loss = call.reduction != kNoReduction || call.self->rank == 1;
  TRY(has_one_loss ? require_one_element(call.grad_output)
                   : require_shape(call.grad_output, target_shape(*call.self)));
  return require_result(call.self->dtype, Extents(*call.self), call.out);
}

// The class of each target, its weight, and the element of a dense input that it picks.
class Targets {
 public:
  // Tasks take this many at a time.
  static constexpr int64_t kPiece = 256;
  static constexpr int64_t kPieceCost = kPiece * 64;

  template <class Call>
  explicit Targets(const Call& call)
      : labels_(call.target, ACL_INT64),
        weights_(call.weight, ACL_DOUBLE),
        ignored_(call.ignore_index) {
    const Extents shape(*call.self);
    const size_t axis = class_axis(*call.self);
    classes_ = shape[axis];
    plane_ = shape.count(axis + 1, shape.size());
  }

  int64_t count() const { return labels_.view().count; }
  int64_t pieces() const { return cpu::divide_up(count(), kPiece); }
  bool is_ignored(int64_t i) const { return label(i) == ignored_; }
  double weight(int64_t i) const {
    const double* weights = weights_.elements<double>();
    return weights != nullptr ? weights[label(i)] : 1;
  }
  int64_t position(int64_t i) const {
    return (i / plane_ * classes_ + label(i)) * plane_ + i % plane_;
  }

  Status require_classes() const {
    for (int64_t i = 0; i < count(); ++i) {
      if (is_ignored(i) || (label(i) >= 0 && label(i) < classes_)) continue;
      return bad_index("target[{}] is {}, but must be in [0, {}) or be ignoreIndex, {}", i,
                       label(i), classes_, ignored_);
    }
    return kOk;
  }

 private:
  int64_t label(int64_t i) const { return labels_.elements<int64_t>()[i]; }

  cpu::DenseInput labels_;
  cpu::DenseInput weights_;
  int64_t ignored_;
  int64_t classes_;
  int64_t plane_;
};

void copy_element(std::byte* to, int64_t i, const std::byte* from, int64_t j, int64_t size) {
  cpu::with_size(size, [&]<class Bits>(Bits) { cpu::store(cpu::load<Bits>(from, j), to, i); });
}

// A piece of the picked elements, as they are stored and in DOUBLE.
struct Picked {
  std::byte stored[Targets::kPiece * sizeof(cpu::Bits128)];
  double values[Targets::kPiece];
};

}  // namespace

Status NLLLoss::check() const { return check_nll(*this, 1, 2); }

Status NLLLoss::run() const {
  const Targets targets(*this);
  TRY(targets.require_classes());
  const cpu::DenseInput x(self);
  const cpu::DenseOutput losses(plan, out);
  const cpu::Temporary sums(ACL_DOUBLE, {targets.pieces(), 2});
  const cpu::Parallel pieces(targets.pieces(), Targets::kPieceCost, sizeof(Picked));

  double* const partial = sums.elements<double>();
  pieces.run([&](int64_t first_piece, int64_t end, std::byte* scratch) {
    auto& [stored, values] = *new (scratch) Picked{};
    for (int64_t piece = first_piece; piece < end; ++piece) {
      const int64_t first = piece * Targets::kPiece;
      const int64_t count = std::min(Targets::kPiece, targets.count() - first);
      for (int64_t i = 0; i < count; ++i) {
        if (!targets.is_ignored(first + i))
          copy_element(stored, i, x.elements(), targets.position(first + i), self->size);
      }
      cpu::cast_elements(stored, self->dtype, values, ACL_DOUBLE, count);
      double loss = 0;
      double weights = 0;
      for (int64_t i = 0; i < count; ++i) {
        double& value = values[i];
        const bool counts = !targets.is_ignored(first + i);
        value = counts ? -value * targets.weight(first + i) : 0;
        loss += value;
        weights += counts ? targets.weight(first + i) : 0;
      }
      partial[2 * piece] = loss;
      partial[2 * piece + 1] = weights;
      if (reduction == kNoReduction) cpu::write_narrowed(losses.view(), first, count, values);
    }
  });

  double loss = 0;
  double weights = 0;
  for (int64_t piece = 0; piece < targets.pieces(); ++piece) {
    loss += partial[2 * piece];
    weights += partial[2 * piece + 1];
  }
  if (reduction == kMeanReduction) loss /= weights;
  if (reduction != kNoReduction) cpu::write_narrowed(losses.view(), 0, 1, &loss);
  losses.finish();
  if (reduction == kNoReduction && self->rank > 1) weights = 0;  // As in PyTorch.
  cpu::fill(*total_weight, Scalar(&weights, ACL_DOUBLE));
  return kOk;
}

Status NLLLossBackward::check() const { return check_nll_backward(*this, 1, 2); }

Status NLLLossBackward::run() const {
  const Targets targets(*this);
  TRY(targets.require_classes());
  const cpu::DenseInput incoming(grad_output, ACL_DOUBLE);
  const double divisor = reduction == kMeanReduction ? single_value(total_weight) : 1;
  const cpu::DenseOutput dx(plan, out);
  const cpu::Parallel pieces(targets.pieces(), Targets::kPieceCost, sizeof(Picked));

  cpu::fill_with_zeros(dx.view());
  pieces.run([&](int64_t first_piece, int64_t end, std::byte* scratch) {
    auto& [stored, values] = *new (scratch) Picked{};
    for (int64_t piece = first_piece; piece < end; ++piece) {
      const int64_t first = piece * Targets::kPiece;
      const int64_t count = std::min(Targets::kPiece, targets.count() - first);
      for (int64_t i = 0; i < count; ++i) {
        if (targets.is_ignored(first + i)) continue;
        const double dy = incoming.elements<double>()[reduction == kNoReduction ? first + i : 0];
        values[i] = -targets.weight(first + i) * (dy / divisor);
      }
      cpu::cast_elements(values, ACL_DOUBLE, stored, out->dtype, count);
      for (int64_t i = 0; i < count; ++i) {
        if (!targets.is_ignored(first + i))
          copy_element(dx.elements(), targets.position(first + i), stored, i, out->size);
      }
    }
  });
  dx.finish();
  return kOk;
}

// The 2d forms have the same parameters, and differ only in their rank.

Status NLLLoss2d::check() const { return check_nll({plan}, 4, 4); }

Status NLLLoss2d::run() const { return NLLLoss{plan}.run(); }

Status NLLLoss2dBackward::check() const { return check_nll_backward({plan}, 4, 4); }

Status NLLLoss2dBackward::run() const { return NLLLossBackward{plan}.run(); }

}  // namespace openaclnn
