/**
 * @file
 * @brief The InplaceZero operator.
 */
#ifndef OPENACLNN_ACLNNOP_ACLNN_ZERO_H
#define OPENACLNN_ACLNNOP_ACLNN_ZERO_H

#include "../aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Clears every bit of every element of a tensor.
 *
 * The 4-bit types count extents, strides and offset in nibbles, the even element in the low nibble.
 *
 * @param[in,out] selfRef The tensor: any rank, of type INT8, INT16, INT32, INT64, UINT8, UINT16,
 *     FLOAT, FLOAT16, BF16, DOUBLE, BOOL, COMPLEX64, COMPLEX128, FLOAT8_E5M2, FLOAT8_E4M3FN,
 *     HIFLOAT8, FLOAT4_E1M2 or FLOAT4_E2M1. Its elements may coincide.
 * @param[out] workspaceSize Receives the bytes of device memory that aclnnInplaceZero() needs.
 * @param[out] executor Receives the plan, or NULL on failure. A launch or aclDestroyAclOpExecutor()
 *     releases it.
 * @retval ACLNN_SUCCESS The call is planned.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID The type is not supported, the descriptor is dead or malformed,
 *     or the view has over 2^32 elements and more than it spans.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACLNN_API aclnnStatus aclnnInplaceZeroGetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize,
                                                       aclOpExecutor** executor);

/**
 * @brief Launches what aclnnInplaceZeroGetWorkspaceSize() planned. A refused launch writes nothing.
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
 *     small, the stream is dead, or data is misaligned or leaves its memory.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACLNN_API aclnnStatus aclnnInplaceZero(void* workspace, uint64_t workspaceSize,
                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
