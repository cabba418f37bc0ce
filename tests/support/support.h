// All that a test file needs.
#pragma once

#include "acl/acl.h"
#include "openaclnn/openaclnn.h"
#include "support/call.h"
#include "support/matchers.h"
#include "support/process.h"
#include "support/tensor.h"
