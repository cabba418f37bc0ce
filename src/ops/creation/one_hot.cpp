#include <cstring>

#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "ops/generated/creation.h"
#include "ops/indexing/positions.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

size_t class_axis(const OneHot& call) {
  return static_cast<size_t>(call.axis < 0 ? call.axis + call.self->rank + 1 : call.axis);
}

}  // namespace

Status OneHot::check() const {
  TRY(require_dtype(self, {ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64, ACL_UINT8}));
  TRY(require_supported_dtype(plan, on_value));
  TRY(require_dtype_of(on_value, off_value));
  TRY(require_one_element(on_value));
  TRY(require_one_element(off_value));
  TRY(require_at_least({"numClasses"}, num_classes, 0));
  if (const int64_t rank = self->rank; axis < -(rank + 1) || axis > rank) {
    return bad_index("axis is {}, but for a result of rank {} it must be in [{}, {}]", axis,
                     rank + 1, -(rank + 1), rank);
  }
  Extents shape(*self);
  shape.insert(class_axis(*this), num_classes);
  return require_result(on_value->dtype, shape, out);
}

Status OneHot::run() const {
  if (self->empty()) return kOk;
  Positions classes;
  TRY(classes.read(plan, {"self"}, *self, num_classes));
  const cpu::DenseInput dense(classes.view(), ACL_INT64);
  const cpu::DenseOutput result(plan, out, on_value->dtype);
  cpu::fill(result.view(), Scalar(off_value->first(), off_value->dtype));

  const int64_t inner = Extents(*self).count(class_axis(*this), self->rank);
  const auto* marked = reinterpret_cast<const int64_t*>(dense.view().first());
  for (int64_t outer = 0; outer < self->count / inner; ++outer) {
    for (int64_t i = 0; i < inner; ++i) {
      const int64_t position = (outer * num_classes + *marked++) * inner + i;
      std::memcpy(result.elements() + position * on_value->size, on_value->first(), on_value->size);
    }
  }
  result.finish();
  return kOk;
}

}  // namespace openaclnn
