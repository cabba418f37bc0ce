/**
 * @file
 * @brief The operators that the vendor ships in `libopapi_math.so`.
 */
#ifndef OPENACLNN_ACLNNOP_ACLNN_OPS_MATH_H
#define OPENACLNN_ACLNNOP_ACLNN_OPS_MATH_H

#include "aclnn_stack.h"
#include "aclnn_zero.h"

#endif
