// The one file that an operator adds. Its result depends on every argument.
#include "ops/generated/blend.h"

#include "cpu/kernels/element.h"
#include "ops/rules.h"
#include "ops/set_shape.h"

namespace openaclnn {

Status Blend::check() const {
  TRY(require_supported_dtype(plan, layers));
  TRY(require_supported_dtype(plan, {"dtype"}, dtype));
  if (mode != "add") return invalid("mode is \"{}\", but must be \"add\"", mode);
  TRY(require_result(ACL_FLOAT, {}, total));
  return describe_omitted(ACL_FLOAT, {std::ssize(order)}, lit);  // Room for any result.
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
  TRY(set_shape(lit, {count}));
  cpu::store(static_cast<float>(sum + read(*canvas_ref)), canvas_ref->first());
  cpu::store(static_cast<float>(sum), total->first());
  return kOk;
}

}  // namespace openaclnn
