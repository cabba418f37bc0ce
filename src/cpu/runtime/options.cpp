// Options of a device. None changes what the CPU does: it is deterministic, and keeps to IEEE 754.
#include <atomic>

#include "cpu/runtime/functions.h"

namespace openaclnn::cpu {
namespace {

constinit std::atomic<int64_t> determinism{0};
constinit std::atomic<int64_t> consistency{0};

std::atomic<int64_t>& value_of(aclSysParamOpt opt) {
  return opt == ACL_OPT_DETERMINISTIC ? determinism : consistency;
}

Status require_option(aclSysParamOpt opt, int64_t value = 0) {
  if (opt != ACL_OPT_DETERMINISTIC && opt != ACL_OPT_STRONG_CONSISTENCY) {
    return fail(ACL_ERROR_INVALID_PARAM,
                "opt is {}, but must be ACL_OPT_DETERMINISTIC or ACL_OPT_STRONG_CONSISTENCY",
                static_cast<int32_t>(opt));
  }
  if (value >= 0) return kOk;
  return fail(ACL_ERROR_INVALID_PARAM, "value is {}, but may not be negative", value);
}

}  // namespace

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  if (mode == ACL_RT_OVERFLOW_MODE_INFNAN) return kOk;
  return fail(mode == ACL_RT_OVERFLOW_MODE_SATURATION ? ACL_ERROR_FEATURE_UNSUPPORTED
                                                      : ACL_ERROR_INVALID_PARAM,
              "mode is {}, but only ACL_RT_OVERFLOW_MODE_INFNAN is implemented here",
              static_cast<int32_t>(mode));
}

aclError aclrtSetOpExecuteTimeOut(uint32_t /*timeout*/) { return kOk; }

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  TRY(require_option(opt, value));
  value_of(opt) = value;
  return kOk;
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  TRY(require_argument("value", value));
  TRY(require_option(opt));
  *value = value_of(opt);
  return kOk;
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return require_option(opt, value);
}

}  // namespace openaclnn::cpu
