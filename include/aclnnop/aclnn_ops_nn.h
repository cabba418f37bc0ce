/**
 * @file
 * @brief The operators that the vendor ships in `libopapi_nn.so`.
 */
#ifndef OPENACLNN_ACLNNOP_ACLNN_OPS_NN_H
#define OPENACLNN_ACLNNOP_ACLNN_OPS_NN_H

#include "aclnn_foreach_copy.h"
#include "aclnn_foreach_sub_scalar.h"
#include "aclnn_put.h"

#endif
