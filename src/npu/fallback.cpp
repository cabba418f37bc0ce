#include "npu/fallback.h"

#include "core/messages.h"
#include "core/settings.h"
#include "cpu/steps/indices.h"
#include "npu/staging.h"

namespace openaclnn::npu {

Status require_fallback_allowed(const Obstacle& obstacle) {
  if (settings().fallback != OPENACLNN_FALLBACK_ERROR) return kOk;
  return invalid("OPENACLNN_FALLBACK is \"error\", but the NPU cannot run this call: {}",
                 obstacle.c_str());
}

Status fall_back(const Vendor& vendor, const Plan& plan, aclrtStream stream,
                 const Obstacle& obstacle) {
  TRY(require_fallback_allowed(obstacle));
  if (settings().fallback == OPENACLNN_FALLBACK_WARN || settings().log == OPENACLNN_LOG_TRACE) {
    Text line;
    line.format("{}: falling back to the CPU: {}", plan.op().name, obstacle.c_str());
    print(line);
  }

  Plan on_host(plan);
  Staging staging;
  TRY(staging.download(vendor, stream, on_host.views()));
  TRY(plan.op().run(on_host));
  for (size_t id = 0; id < plan.parameters().size(); ++id) {
    if (!plan.parameters()[id].is_written()) continue;
    for (size_t i = 0; i < plan[id].size(); ++i) TRY(upload(vendor, on_host[id][i], plan[id][i]));
  }
  return kOk;
}

Status check_indices(const Vendor& vendor, const Plan& plan, aclrtStream stream) {
  const int position = plan.op().page->unchecked_index;
  if (position < 0 || !settings().check_indices) return kOk;
  View index = plan[static_cast<size_t>(position)][0];
  if (index.empty()) return kOk;
  Staging staging;
  TRY(staging.download(vendor, stream, {&index, 1}));
  return cpu::IndexSurvey().take(index, plan[0][0].count);
}

}  // namespace openaclnn::npu
