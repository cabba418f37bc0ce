/**
 * @file
 * @brief The export macro of the operator headers.
 */
#ifndef OPENACLNN_ACLNNOP_ACLNN_UTIL_H
#define OPENACLNN_ACLNNOP_ACLNN_UTIL_H

#include "../acl/acl_base.h"

#ifndef ACLNN_API
/** Marks an operator function that the library exports. */
#define ACLNN_API ACL_FUNC_VISIBILITY
#endif

#endif
