/**
 * @file
 * @brief The ForeachSubScalar operator.
 */
#ifndef OPENACLNN_ACLNNOP_ACLNN_FOREACH_SUB_SCALAR_H
#define OPENACLNN_ACLNNOP_ACLNN_FOREACH_SUB_SCALAR_H

#include "../aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Subtracts one number from every element of each tensor of a list.
 *
 * Each `x[i]` is read in row-major order into the first row-major positions of `out[i]`; shapes are
 * not compared. Pairs apply in list order, and any operands may overlap. FLOAT16 and BF16 are
 * computed in FLOAT and rounded once; INT32 wraps.
 *
 * @param[in] x The minuends: rank 8 at most, all of one type among FLOAT, FLOAT16, BF16 and INT32.
 * @param[in] scalar One element of that type, or of FLOAT for BF16.
 * @param[out] out The results: of the same type and count as `x`, each with at least as many
 *     elements as its minuend. May be `x`.
 * @param[out] workspaceSize Receives the bytes of device memory that aclnnForeachSubScalar() needs.
 * @param[out] executor Receives the plan, or NULL on failure. A launch or aclDestroyAclOpExecutor()
 *     releases it.
 * @retval ACLNN_SUCCESS The call is planned.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument or a list member is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID A type is not supported or does not suit `x`, a descriptor is
 *     dead or malformed, or the elements of an output may coincide.
 * @retval ACLNN_ERR_INNER_TILING_ERROR Types differ within a list, the lists differ in length, a
 *     rank is above 8, `scalar` has not exactly one element, or an output is too small.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACLNN_API aclnnStatus aclnnForeachSubScalarGetWorkspaceSize(const aclTensorList* x,
                                                            const aclTensor* scalar,
                                                            const aclTensorList* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);

/**
 * @brief Launches what aclnnForeachSubScalarGetWorkspaceSize() planned. A refused launch writes
 * nothing.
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
ACLNN_API aclnnStatus aclnnForeachSubScalar(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
