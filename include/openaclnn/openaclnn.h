/**
 * @file
 * @brief What openaclnn adds to the vendor's API.
 *
 * Every function may be called from any thread. Setters act on the whole process.
 */
#ifndef OPENACLNN_OPENACLNN_OPENACLNN_H
#define OPENACLNN_OPENACLNN_OPENACLNN_H

#include "../aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Major version of these headers. */
#define OPENACLNN_VERSION_MAJOR 0
/** Minor version of these headers. */
#define OPENACLNN_VERSION_MINOR 2
/** Patch version of these headers. */
#define OPENACLNN_VERSION_PATCH 0

/** The most view dims or storage dims that a descriptor holds. */
#define OPENACLNN_MAX_RANK 25

/** What the library prints on standard error. */
typedef enum openaclnnLogLevel {
  OPENACLNN_LOG_OFF = 0, /**< Nothing. */
  OPENACLNN_LOG_ERROR = 1, /**< Each refusal. */
  OPENACLNN_LOG_TRACE = 2, /**< Every call, with its route. */
  OPENACLNN_LOG_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} openaclnnLogLevel;

/** What happens when the NPU cannot run a valid call. */
typedef enum openaclnnFallback {
  OPENACLNN_FALLBACK_ALLOW = 0, /**< It runs on the CPU. */
  OPENACLNN_FALLBACK_WARN = 1, /**< It runs on the CPU, and one line goes to standard error. */
  OPENACLNN_FALLBACK_ERROR = 2, /**< It is refused with #ACLNN_ERR_PARAM_INVALID. */
  OPENACLNN_FALLBACK_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} openaclnnFallback;

/** What was wrong with a call. One status covers several of these. */
typedef enum openaclnnErrorKind {
  OPENACLNN_ERROR_NONE = 0, /**< No call on this thread has failed. */
  OPENACLNN_ERROR_OTHER = 1, /**< None of those below, such as a missing context. */
  OPENACLNN_ERROR_VALUE = 2, /**< An argument's value, shape, layout or address. */
  OPENACLNN_ERROR_TYPE = 3, /**< An argument's data type. */
  OPENACLNN_ERROR_INDEX = 4, /**< An index or a dimension is out of range. */
  OPENACLNN_ERROR_MEMORY = 5, /**< Memory ran out. */
  OPENACLNN_ERROR_UNIMPLEMENTED = 6, /**< The call may be valid, but openaclnn cannot do it. */
  OPENACLNN_ERROR_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} openaclnnErrorKind;

/**
 * @brief Gives the version of the loaded library.
 * @return A string such as "0.2.0" that lives as long as the process.
 */
ACL_FUNC_VISIBILITY const char* openaclnnGetVersion(void);

/**
 * @brief Names an ::aclError or ::aclnnStatus.
 * @param[in] status Any value.
 * @return A string that lives as long as the process: the name of the macro, "ACL_SUCCESS" for 0,
 *     or "UNKNOWN".
 */
ACL_FUNC_VISIBILITY const char* openaclnnGetStatusName(int32_t status);

/**
 * @brief Classifies this thread's last failed call, so that no caller needs to read its message.
 * @return The kind. Calls that succeed, and aclGetRecentErrMsg(), leave it as it is.
 */
ACL_FUNC_VISIBILITY openaclnnErrorKind openaclnnGetLastErrorKind(void);

/**
 * @brief Names the back end, which the first call into the library chooses.
 * @return "cpu" or "npu", a string that lives as long as the process.
 */
ACL_FUNC_VISIBILITY const char* openaclnnGetBackend(void);

/**
 * @brief Explains the choice of back end, and where the library looked for a device.
 * @return Text for people, a string that lives as long as the process.
 */
ACL_FUNC_VISIBILITY const char* openaclnnGetBackendReason(void);

/**
 * @brief Tells how this thread's last launch ran.
 * @return A string that lives as long as the process: "cpu" on the CPU back end; "forward", "split"
 *     or "fallback" on the NPU back end; "none" before the first launch and after a refused one.
 */
ACL_FUNC_VISIBILITY const char* openaclnnGetLastRoute(void);

/**
 * @brief Names the instruction set of the CPU kernels in use.
 * @return "avx512", "avx2", "neon" or "portable", a string that lives as long as the process.
 */
ACL_FUNC_VISIBILITY const char* openaclnnGetInstructionSet(void);

/**
 * @brief Lists the instruction sets that this build can use on this machine, best first.
 * @param[in] index A position in the list, from 0.
 * @return A string that lives as long as the process, or NULL past the end.
 */
ACL_FUNC_VISIBILITY const char* openaclnnGetSupportedInstructionSet(uint32_t index);

/**
 * @brief Selects the CPU kernels of later launches.
 *
 * Only the last bits of elementary functions and of sums of floats depend on it.
 *
 * @param[in] name A name from openaclnnGetSupportedInstructionSet().
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `name` is NULL or not in that list.
 */
ACL_FUNC_VISIBILITY aclError openaclnnSetInstructionSet(const char* name);

/**
 * @brief Tells how many threads a CPU launch may use, the caller included.
 * @return At least 1.
 */
ACL_FUNC_VISIBILITY uint32_t openaclnnGetThreadCount(void);

/**
 * @brief Overrides `OPENACLNN_THREADS` for later launches. Results do not depend on it.
 * @param[in] count 1 to 1024, the caller included.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `count` is out of range.
 */
ACL_FUNC_VISIBILITY aclError openaclnnSetThreadCount(uint32_t count);

/**
 * @brief Overrides `OPENACLNN_LOG`.
 * @param[in] level The level.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `level` is unknown.
 */
ACL_FUNC_VISIBILITY aclError openaclnnSetLogLevel(openaclnnLogLevel level);

/**
 * @brief Overrides `OPENACLNN_FALLBACK`.
 * @param[in] policy The policy.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `policy` is unknown.
 */
ACL_FUNC_VISIBILITY aclError openaclnnSetFallback(openaclnnFallback policy);

/**
 * @brief Overrides `OPENACLNN_CHECK_INDICES`. The CPU always checks.
 * @param[in] enabled Whether InplacePut's indices are checked before they go to an NPU.
 * @retval ACL_SUCCESS Done.
 */
ACL_FUNC_VISIBILITY aclError openaclnnSetIndexCheck(bool enabled);

/**
 * @brief Tells whether strict mode is on: `OPENACLNN_STRICT=1` on the CPU back end.
 * @return Whether streams defer their work and operators take device memory only.
 */
ACL_FUNC_VISIBILITY bool openaclnnIsStrict(void);

/**
 * @brief Counts the findings of strict mode in this process so far, repeated ones too.
 * @return The count, which is 0 outside strict mode.
 */
ACL_FUNC_VISIBILITY uint64_t openaclnnGetFindingCount(void);

/**
 * @brief Copies the extents of a tensor into the caller's buffer.
 * @param[in] tensor The tensor.
 * @param[out] values Receives them. May be NULL if `capacity` is 0, which asks for the count alone.
 * @param[in] capacity The length of `values`. #OPENACLNN_MAX_RANK is always enough.
 * @param[out] count Receives how many there are.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR `tensor`, `count` or a needed `values` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor, or `capacity` is too small.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclnnStatus openaclnnGetViewShape(const aclTensor* tensor, int64_t* values,
                                                      uint64_t capacity, uint64_t* count);

/**
 * @brief Copies the strides of a tensor into the caller's buffer.
 * @param[in] tensor The tensor.
 * @param[out] values Receives them. May be NULL if `capacity` is 0, which asks for the count alone.
 * @param[in] capacity The length of `values`. #OPENACLNN_MAX_RANK is always enough.
 * @param[out] count Receives how many there are.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR `tensor`, `count` or a needed `values` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor, or `capacity` is too small.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclnnStatus openaclnnGetViewStrides(const aclTensor* tensor, int64_t* values,
                                                        uint64_t capacity, uint64_t* count);

/**
 * @brief Copies the storage dims of a tensor into the caller's buffer.
 * @param[in] tensor The tensor.
 * @param[out] values Receives them. May be NULL if `capacity` is 0, which asks for the count alone.
 * @param[in] capacity The length of `values`. #OPENACLNN_MAX_RANK is always enough.
 * @param[out] count Receives how many there are.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR `tensor`, `count` or a needed `values` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor, or `capacity` is too small.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclnnStatus openaclnnGetStorageShape(const aclTensor* tensor, int64_t* values,
                                                         uint64_t capacity, uint64_t* count);

#ifdef __cplusplus
}
#endif

#endif
