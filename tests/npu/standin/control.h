// What a test can ask of the stand-in, and do to it.
//
// From the environment:
//   STANDIN_DEVICES=N       how many devices there are (default 1)
//   STANDIN_LACKS_DTYPE=N   the aclDataType that no operator takes
//   STANDIN_CHECK_LEAKS=1   abort at exit if a descriptor or an executor is left
#pragma once

#include <acl/acl_base.h>

#include <cstdint>

namespace standin {

struct LiveObjects {
  int64_t tensors = 0;
  int64_t lists = 0;
  int64_t executors = 0;
  int64_t blocks = 0;

  bool operator==(const LiveObjects&) const = default;
};

LiveObjects live_objects();

// Totals since the process began.
struct Activity {
  // Constructors of libnnopbase.so whose calls of public names came back to the stand-in.
  int64_t start_ups = 0;
  int64_t plans = 0;
  int64_t launches = 0;
  int64_t waits = 0;
  int64_t bytes_uploaded = 0;
};

Activity activity();

// Makes one call fail with `status`: the next after `skip` others, counting only calls of
// `function` if that is given. Calls that release something never fail, nor does operator[].
void fail_call(int64_t skip, int status, const char* function = nullptr);

// Withdraws fail_call(), and names the function that it hit, or NULL if it hit none.
const char* stop_failing();

// ACL_DT_UNDEFINED restores every type.
void lack_dtype(aclDataType dtype);

// Adds to the workspace that operators ask for.
void pad_workspace(uint64_t bytes);

// Queues a kernel that faults.
void queue_fault(aclrtStream stream, int status);

}  // namespace standin
