/**
 * @file
 * @brief The ForeachCopy operator.
 */
#ifndef OPENACLNN_ACLNNOP_ACLNN_FOREACH_COPY_H
#define OPENACLNN_ACLNNOP_ACLNN_FOREACH_COPY_H

#include "../aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Copies each tensor of a list into its partner in another, bit for bit.
 *
 * Each `x[i]` is read in row-major order into the first row-major positions of `out[i]`; shapes are
 * not compared. Pairs apply in list order, and any operands may overlap.
 *
 * @param[in] x The sources: rank 8 at most, all of one type among FLOAT, FLOAT16, BF16, DOUBLE,
 *     INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64 and BOOL.
 * @param[out] out The destinations: of the same type and count, each with at least as many elements
 *     as its source.
 * @param[out] workspaceSize Receives the bytes of device memory that aclnnForeachCopy() needs.
 * @param[out] executor Receives the plan, or NULL on failure. A launch or aclDestroyAclOpExecutor()
 *     releases it.
 * @retval ACLNN_SUCCESS The call is planned.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument or a list member is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID A type is not supported, the lists differ in type or length, a
 *     descriptor is dead or malformed, or the elements of an output may coincide.
 * @retval ACLNN_ERR_INNER_TILING_ERROR Types differ within a list, a rank is above 8, or an output
 *     is too small.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACLNN_API aclnnStatus aclnnForeachCopyGetWorkspaceSize(const aclTensorList* x,
                                                       const aclTensorList* out,
                                                       uint64_t* workspaceSize,
                                                       aclOpExecutor** executor);

/**
 * @brief Launches what aclnnForeachCopyGetWorkspaceSize() planned. A refused launch writes nothing.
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
ACLNN_API aclnnStatus aclnnForeachCopy(void* workspace, uint64_t workspaceSize,
                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
