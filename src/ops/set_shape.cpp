#include "ops/set_shape.h"

#include "core/subview.h"
#include "cpu/dense/assign.h"
#include "dispatch/select_backend.h"

namespace openaclnn {
namespace {

// What a new shape leaves as it is in the caller's descriptor.
struct KeptFields {
  aclFormat format = ACL_FORMAT_ND;
  int64_t offset = 0;  // That of `out` differs if it has been staged on the host.
};

Status read_settable(const Operand& out, const Extents& shape, KeptFields& kept) {
  if (shape.count() > out->count)
    return invalid("{} has {} elements, but the result has {}", out.name(), out->count,
                   shape.count());
  const RuntimeApi& api = backend().api();
  if (api.aclGetFormat(out->origin, &kept.format) == ACL_SUCCESS &&
      api.aclGetViewOffset(out->origin, &kept.offset) == ACL_SUCCESS) {
    return kOk;
  }
  return invalid("the descriptor of {} has been destroyed, but the launch sets its shape",
                 out.name());
}

}  // namespace

Status require_packed(const Operand& out) {
  if (!out || out->contiguous) return kOk;
  return invalid("{} has strides {}, but must be contiguous, because the launch sets its shape",
                 out.name(), Shape{out->axes(), &Axis::stride});
}

Status set_shape(const Operand& out, const Extents& shape) {
  KeptFields kept;
  TRY(read_settable(out, shape, kept));
  return backend().api().aclInitTensor(const_cast<aclTensor*>(out->origin), shape.data(),
                                       shape.size(), out->dtype, nullptr, kept.offset, kept.format,
                                       nullptr, 0, nullptr);
}

Status require_settable(const Operand& out, const Extents& shape) {
  KeptFields kept;
  return read_settable(out, shape, kept);
}

void write_packed(const View& result, const Operand& out) {
  if (!result.empty()) cpu::assign(result, Subview(out->first(), out->dtype, Extents(result)));
}

}  // namespace openaclnn
