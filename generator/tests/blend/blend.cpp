// The one file that an operator adds. Its result depends on every argument.
#include "ops/generated/blend.h"

#include "cpu/kernels/element.h"
#include "dispatch/select_backend.h"
#include "ops/rules.h"

namespace openaclnn {

Status Blend::check() const {
  TRY(require_supported_dtype(plan, layers));
  TRY(require_supported_dtype(plan, {"dtype"}, dtype));
  return mode == "add" ? kOk : invalid("mode is \"{}\", but must be \"add\"", mode);
}

Status Blend::run() const {
  const auto read = [](const View& view) { return double{cpu::load<float>(view.first())}; };
  double sum = floor != nullptr ? floor->to_double() : 0;
  int64_t count = 0;
  for (const int64_t position : order) {
    const auto i = static_cast<size_t>(position);
    if (shown[i] == 0) continue;
    sum += read(layers[i]) * gains[i].to_double() + offsets[i];
    ++count;
  }
  sum *= (mask ? read(*mask) : 1) * opacity * gamma * repeats * (clamp ? -1 : 1);
  TRY(backend().api().aclInitTensor(const_cast<aclTensor*>(lit->origin), &count, 1, lit->dtype,
                                    nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr));
  cpu::store(static_cast<float>(sum + read(*canvas_ref)), canvas_ref->first());
  cpu::store(static_cast<float>(sum), total->first());
  return kOk;
}

}  // namespace openaclnn
