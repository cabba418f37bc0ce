/**
 * @file
 * @brief The size of a matrix product's weight. Programs get it from
 * `aclnnop/aclnn_trans_matmul_weight.h`.
 */
#ifndef OPENACLNN_ACLNN_WEIGHT_SIZE_H
#define OPENACLNN_ACLNN_WEIGHT_SIZE_H

#include "acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Counts the elements that a weight needs room for, once it is laid out in tiles.
 *
 * The CPU back end rounds the last two extents up to multiples of 16, whatever the type.
 *
 * @param[in] tensorShape The shape of the weight: at least two extents, none of them negative.
 * @param[in] dataType Its type.
 * @param[out] weightTensorSize Receives the number of elements.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR A pointer is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID The shape is dead or not as described, its count overflows, or
 *     the type is unknown.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* tensorShape,
                                                                 aclDataType dataType,
                                                                 uint64_t* weightTensorSize);

#ifdef __cplusplus
}
#endif

#endif
