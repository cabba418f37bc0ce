/**
 * @file
 * @brief The whole runtime API in one include.
 */
#ifndef OPENACLNN_ACL_ACL_H
#define OPENACLNN_ACL_ACL_H

#include "acl_base.h"
#include "acl_rt.h"

#endif
