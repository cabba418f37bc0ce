/**
 * @file
 * @brief What every operator header needs.
 */
#ifndef OPENACLNN_ACLNN_ACLNN_BASE_H
#define OPENACLNN_ACLNN_ACLNN_BASE_H

#include "acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Initialises the operator library. Optional.
 * @param[in] configPath A configuration file for a device, or NULL. The CPU back end ignores it.
 * @retval ACLNN_SUCCESS Done.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInit(const char* configPath);

/**
 * @brief Undoes aclnnInit(). Optional.
 * @retval ACLNN_SUCCESS Done.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnFinalize(void);

#ifdef __cplusplus
}
#endif

#endif
