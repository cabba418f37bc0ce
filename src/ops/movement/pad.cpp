// The pads that repeat elements of the input. Each is a gather, and its gradient a scatter.
#include <algorithm>
#include <vector>

#include "ops/generated/movement.h"
#include "ops/indexing/transfer.h"
#include "ops/movement/margins.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

enum class PadMode : uint8_t { Reflection, Replication, Circular };

Status require_margins(PadMode mode, const Margins& margins) {
  TRY(margins.require_length("padding"));
  const int64_t widest = std::max(margins.before, margins.after);
  if (mode == PadMode::Circular) {
    if (margins.kept() >= 0 && widest <= margins.kept()) return kOk;
    return margins.refuse("padding", "may wrap around only once");
  }
  if (margins.extent == 0) return margins.refuse("padding", "that has no element to repeat");
  if (mode == PadMode::Replication || widest < margins.extent) return kOk;
  return margins.refuse("padding", "a reflection must be shorter than the axis");
}

// Where element `i` of the result comes from.
int64_t padded_from(PadMode mode, const Margins& margins, int64_t i) {
  if (mode == PadMode::Circular) {  // As in PyTorch, what is cut off does not come round.
    const int64_t from_first_kept = i - std::max<int64_t>(margins.before, 0);
    return margins.first_kept() + (from_first_kept + margins.kept()) % margins.kept();
  }
  const int64_t place = i - margins.before;
  const int64_t nearest = std::clamp<int64_t>(place, 0, margins.extent - 1);
  return mode == PadMode::Replication ? nearest : nearest - (place - nearest);
}

struct Padding {
  Status check(const Operand& out) const {
    TRY(require_supported_dtype(plan, self));
    Extents shape;
    TRY(find_shape(shape));
    return require_moved_result(self->dtype, shape, out);
  }

  Status run(const Operand& out) const {
    if (!out->empty()) gather(plan, Selection::advanced(*self, indices()), out);
    return kOk;
  }

  Status check(const Operand& grad_output, const Operand& grad_input) const {
    TRY(require_supported_dtype(plan, grad_output));
    TRY(require_supported_dtype(plan, self));
    Extents shape;
    TRY(find_shape(shape));
    TRY(require_shape(grad_output, shape));
    return require_result(grad_output->dtype, Extents(*self), grad_input);
  }

  Status run(const Operand& grad_output, const Operand& grad_input) const {
    const auto sources = grad_output->empty() ? std::vector<AxisIndex>() : indices();
    const auto select = [&](const View& input) { return Selection::advanced(input, sources); };
    scatter_gradient(Extents(*self), grad_output->dtype, select, *grad_output, *grad_input);
    return kOk;
  }

  size_t first_padded_axis() const { return self->rank - static_cast<size_t>(dimensions); }

  Status find_shape(Extents& shape) const {
    TRY(require_rank_between(self, dimensions + 1, dimensions + 2));
    if (std::ssize(padding) != int64_t{2} * dimensions)
      return invalid("padding has {} entries, but needs {}", padding.size(), 2 * dimensions);
    shape = Extents(*self);
    for (size_t axis = first_padded_axis(); axis < self->rank; ++axis) {
      const Margins margins(padding, *self, axis);
      TRY(require_margins(mode, margins));
      shape[axis] = margins.length();
    }
    return kOk;
  }

  // One for each padded axis, shaped so that they are broadcast to a grid.
  std::vector<AxisIndex> indices() const {
    std::vector<AxisIndex> all;
    all.reserve(static_cast<size_t>(dimensions));
    for (size_t axis = first_padded_axis(); axis < self->rank; ++axis) {
      const Margins margins(padding, *self, axis);
      Extents shape{margins.length()};
      while (axis + shape.size() < self->rank) shape.push_back(1);
      cpu::Temporary index(ACL_INT64, shape);
      for (int64_t i = 0; i < index.count; ++i)
        index.elements<int64_t>()[i] = padded_from(mode, margins, i);
      all.push_back({axis, Positions(std::move(index))});
    }
    return all;
  }

  const Plan& plan;
  Operand self;
  std::span<const int64_t> padding;
  PadMode mode;
  int dimensions;
};

}  // namespace

#define OPENACLNN_PAD(kind, n)                                                            \
  Status kind##Pad##n##d::check() const {                                                 \
    return Padding{plan, self, padding, PadMode::kind, n}.check(out);                     \
  }                                                                                       \
  Status kind##Pad##n##d::run() const {                                                   \
    return Padding{plan, self, padding, PadMode::kind, n}.run(out);                       \
  }                                                                                       \
  Status kind##Pad##n##dBackward::check() const {                                         \
    return Padding{plan, self, padding, PadMode::kind, n}.check(grad_output, grad_input); \
  }                                                                                       \
  Status kind##Pad##n##dBackward::run() const {                                           \
    return Padding{plan, self, padding, PadMode::kind, n}.run(grad_output, grad_input);   \
  }

OPENACLNN_PAD(Reflection, 1)
OPENACLNN_PAD(Reflection, 2)
OPENACLNN_PAD(Reflection, 3)
OPENACLNN_PAD(Replication, 1)
OPENACLNN_PAD(Replication, 2)
OPENACLNN_PAD(Replication, 3)
OPENACLNN_PAD(Circular, 1)
OPENACLNN_PAD(Circular, 2)
OPENACLNN_PAD(Circular, 3)

#undef OPENACLNN_PAD

}  // namespace openaclnn
