/**
 * @file
 * @brief The InplacePut operator.
 */
#ifndef OPENACLNN_ACLNNOP_ACLNN_PUT_H
#define OPENACLNN_ACLNNOP_ACLNN_PUT_H

#include "../aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Writes or adds values at flat positions of a tensor.
 *
 * Updates apply in row-major order of `index`, so the last duplicate wins. Accumulation rounds at
 * every step, wraps for integers, and is a logical or for BOOL.
 *
 * @param[in,out] selfRef The target: rank 8 at most, of type BOOL, FLOAT, FLOAT16, BF16, DOUBLE,
 *     INT8, INT16, INT32, INT64, UINT8, COMPLEX64 or COMPLEX128.
 * @param[in] index Row-major positions in the view `selfRef`, from 0, as INT32 or INT64. Negative
 *     ones are refused.
 * @param[in] source One value for each index, of the type of `selfRef`.
 * @param[in] accumulate Whether to add the values instead of storing them.
 * @param[out] workspaceSize Receives the bytes of device memory that aclnnInplacePut() needs.
 * @param[out] executor Receives the plan, or NULL on failure. A launch or aclDestroyAclOpExecutor()
 *     releases it.
 * @retval ACLNN_SUCCESS The call is planned.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID A type is not supported or differs, a rank is above 8, `index`
 *     and `source` differ in element count, `selfRef` alone is empty, a descriptor is dead or
 *     malformed, or the elements of `selfRef` may coincide.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACLNN_API aclnnStatus aclnnInplacePutGetWorkspaceSize(aclTensor* selfRef, const aclTensor* index,
                                                      const aclTensor* source, bool accumulate,
                                                      uint64_t* workspaceSize,
                                                      aclOpExecutor** executor);

/**
 * @brief Launches what aclnnInplacePutGetWorkspaceSize() planned. A refused launch writes nothing.
 * @param[in] workspace Device memory, borrowed until the work has run. May be NULL if none was
 *     asked for.
 * @param[in] workspaceSize Its size in bytes.
 * @param[in] executor The plan. Unless it is repeatable, the launch consumes it, even when it
 *     fails.
 * @param[in] stream A stream, or NULL for the default stream.
 * @retval ACLNN_SUCCESS The work is done or queued.
 * @retval ACLNN_ERR_PARAM_NULLPTR `executor`, a needed workspace or the data of a non-empty tensor
 *     is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID The executor is dead or another operator's, the workspace is too
 *     small, the stream is dead, an index is out of range, or data is misaligned or leaves its
 *     memory.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACLNN_API aclnnStatus aclnnInplacePut(void* workspace, uint64_t workspaceSize,
                                      aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
