/**
 * @file
 * @brief The Stack operator.
 */
#ifndef OPENACLNN_ACLNNOP_ACLNN_STACK_H
#define OPENACLNN_ACLNNOP_ACLNN_STACK_H

#include "../aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Joins tensors of one shape along a new axis.
 *
 * Each input is cast to the common type of all inputs, and that to the type of `out`. The cast may
 * narrow, but not go down the order bool, integer, float, complex. Inputs may overlap `out`.
 *
 * @param[in] tensors At least one tensor: rank 7 at most, of types among FLOAT, FLOAT16, BF16,
 *     DOUBLE, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, BOOL, COMPLEX64 and
 *     COMPLEX128.
 * @param[in] dim Where the new axis goes, from -(rank + 1) to rank; negative values count from the
 *     end.
 * @param[out] out The result: the shape of the inputs with their count inserted at `dim`, and one
 *     of those types.
 * @param[out] workspaceSize Receives the bytes of device memory that aclnnStack() needs.
 * @param[out] executor Receives the plan, or NULL on failure. A launch or aclDestroyAclOpExecutor()
 *     releases it.
 * @retval ACLNN_SUCCESS The call is planned.
 * @retval ACLNN_ERR_PARAM_NULLPTR `workspaceSize` or `executor` is NULL.
 * @retval ACLNN_ERR_INNER_NULLPTR `tensors`, one of its members or `out` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID The list is empty, a type is not supported or cannot be promoted
 *     or cast, a rank, a shape or `dim` does not fit, a descriptor is dead or malformed, or the
 *     elements of `out` may coincide.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACLNN_API aclnnStatus aclnnStackGetWorkspaceSize(const aclTensorList* tensors, int64_t dim,
                                                 aclTensor* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor);

/**
 * @brief Launches what aclnnStackGetWorkspaceSize() planned. A refused launch writes nothing.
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
ACLNN_API aclnnStatus aclnnStack(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                 aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
