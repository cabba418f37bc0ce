/**
 * @file
 * @brief An operator that the library does not have, with every kind of argument.
 */
#ifndef OPENACLNN_ACLNNOP_ACLNN_BLEND_H
#define OPENACLNN_ACLNNOP_ACLNN_BLEND_H

#include "aclnn/aclnn_base.h"
#include "aclnnop/aclnn_util.h"

/**
 * @brief Mixes layers into a canvas.
 *
 * Later layers cover earlier ones.
 *
 * @param[in] layers What to mix.
 * @param[in] mask Where to mix.
 * @param[in,out] canvasRef What they are mixed into.
 * @param[in] opacity How much each layer covers.
 * @param[in] gamma The exponent of the result.
 * @param[in] dim The axis of the channels.
 * @param[in] clamp Whether to limit the result.
 * @param[out] coverage How much of each layer shows.
 * @param[out] workspaceSize Receives the bytes that aclnnBlend() needs.
 * @param[out] executor Receives the plan.
 * @retval ACLNN_SUCCESS The call is planned.
 * @retval ACLNN_ERR_PARAM_INVALID The layers differ in shape.
 */
ACLNN_API aclnnStatus aclnnBlendGetWorkspaceSize(const aclTensorList* layers, const aclTensor* mask,
                                                 aclTensor* canvasRef, double opacity, float gamma,
                                                 int64_t dim, bool clamp,
                                                 const aclTensorList* coverage,
                                                 uint64_t* workspaceSize, aclOpExecutor** executor);

/**
 * @brief Launches what aclnnBlendGetWorkspaceSize() planned.
 * @param[in] workspace Device memory.
 * @param[in] workspaceSize Its size in bytes.
 * @param[in] executor The plan.
 * @param[in] stream A stream.
 * @retval ACLNN_SUCCESS The work is done or queued.
 */
ACLNN_API aclnnStatus aclnnBlend(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                 aclrtStream stream);

#endif
