#include <algorithm>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "ops/creation/element.h"
#include "ops/generated/movement.h"
#include "ops/movement/margins.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

Status find_constant_padded(const View& self, std::span<const int64_t> pad, Extents& shape) {
  if (pad.size() % 2 != 0 || pad.size() / 2 > self.rank) {
    return invalid("pad has {} entries, but needs a pair for each of at most {} axes", pad.size(),
                   self.rank);
  }
  shape = Extents(self);
  for (size_t axis = self.rank - pad.size() / 2; axis < self.rank; ++axis) {
    const Margins margins(pad, self, axis);
    TRY(margins.require_length("pad"));
    if (margins.kept() < 0) return margins.refuse("pad", "may cut off no more than there is");
    shape[axis] = margins.length();
  }
  return kOk;
}

}  // namespace

Status ConstantPadNd::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_convertible({"value"}, value, self->dtype));
  Extents shape;
  TRY(find_constant_padded(*self, pad, shape));
  return require_result(self->dtype, shape, out);
}

Status ConstantPadNd::run() const {
  if (out->empty()) return kOk;
  Extents shape;
  TRY(find_constant_padded(*self, pad, shape));
  const Element filler(value, self->dtype);
  const cpu::DenseOutput result(plan, out, self->dtype);

  // Each axis gives up its margins in turn, so that no element is written twice.
  Subview from = *self;
  Subview to = result.view().reshape(shape);
  for (size_t axis = self->rank - pad.size() / 2; axis < self->rank; ++axis) {
    const Margins margins(pad, *self, axis);
    const int64_t first = std::max<int64_t>(margins.before, 0);
    const int64_t end = first + margins.kept();
    cpu::assign(filler, to.narrow(axis, 0, first));
    cpu::assign(filler, to.narrow(axis, end, shape[axis] - end));
    from = from.narrow(axis, margins.first_kept(), margins.kept());
    to = to.narrow(axis, first, margins.kept());
  }
  cpu::assign(from, to);
  result.finish();
  return kOk;
}

}  // namespace openaclnn
