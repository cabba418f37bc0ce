// What only tests and fuzz targets may do. No function is called while another call runs.
#pragma once

#include "acl/acl_base.h"

#define OPENACLNN_TEST_THREADED 1U
#define OPENACLNN_TEST_STREAMING 2U
#define OPENACLNN_TEST_TILES 4U
#define OPENACLNN_TEST_PUT 8U
// The workaround for `rep movsb` if this processor does without it, and the other way round.
#define OPENACLNN_TEST_OTHER_MACHINE 16U
// Rows count as competing for one set of the cache, whatever their pitch.
#define OPENACLNN_TEST_CROWDED 32U
#define OPENACLNN_TEST_ALL 63U

extern "C" {

// Lets tiny inputs take the paths in `mask`, which are meant for large ones. 0 restores them all.
ACL_FUNC_VISIBILITY void openaclnnTestShrinkThresholds(uint32_t mask);

// Reads the OPENACLNN_ variables again. The choice between CPU and NPU stays. Where this switches
// strict mode, no memory, stream, event, context or executor may be left from before.
ACL_FUNC_VISIBILITY void openaclnnTestReloadSettings();

// How long strict mode lets other threads record an event before it calls a wait endless.
ACL_FUNC_VISIBILITY void openaclnnTestSetPatience(int32_t milliseconds);
}
