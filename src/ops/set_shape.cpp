#include "ops/set_shape.h"

#include "dispatch/select_backend.h"

namespace openaclnn {

Status set_shape(const Operand& out, const Extents& shape) {
  const RuntimeApi& api = backend().api();
  auto* const descriptor = const_cast<aclTensor*>(out->origin);
  aclFormat format = ACL_FORMAT_ND;
  int64_t offset = 0;  // That of `out` differs if it has been staged on the host.
  if (api.aclGetFormat(descriptor, &format) != ACL_SUCCESS ||
      api.aclGetViewOffset(descriptor, &offset) != ACL_SUCCESS) {
    return invalid("the descriptor of {} has been destroyed, but the launch sets its shape",
                   out.name());
  }
  return api.aclInitTensor(descriptor, shape.data(), shape.size(), out->dtype, nullptr, offset,
                           format, nullptr, 0, nullptr);
}

}  // namespace openaclnn
