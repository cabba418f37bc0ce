// Has a bug on purpose: it reads a result without waiting for the stream. That works on the CPU and
// is a race on a device. `openaclnn-run --strict` reports it.
#include <acl/acl.h>
#include <aclnnop/aclnn_zero.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status) {
  if (status == ACL_SUCCESS) return;
  fprintf(stderr, "error %d: %s\n", status, aclGetRecentErrMsg());
  exit(EXIT_FAILURE);
}

int main(void) {
  const int64_t length = 4;
  float values[] = {1, 2, 3, 4};
  void* data = NULL;
  aclrtStream stream = NULL;
  check(aclInit(NULL));
  check(aclrtSetDevice(0));
  check(aclrtCreateStream(&stream));
  check(aclrtMalloc(&data, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST));
  check(aclrtMemcpy(data, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE));

  aclTensor* self =
      aclCreateTensor(&length, 1, ACL_FLOAT, NULL, 0, ACL_FORMAT_ND, &length, 1, data);
  uint64_t size = 0;
  aclOpExecutor* executor = NULL;
  void* workspace = NULL;
  check(aclnnInplaceZeroGetWorkspaceSize(self, &size, &executor));
  if (size > 0) check(aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST));

  check(aclnnInplaceZero(workspace, size, executor, stream));
  // Missing: check(aclrtSynchronizeStream(stream));
  check(aclrtMemcpy(values, sizeof values, data, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST));
  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);

  check(aclDestroyTensor(self));
  if (workspace) check(aclrtFree(workspace));
  check(aclrtFree(data));
  check(aclrtDestroyStream(stream));
  check(aclrtResetDevice(0));
  check(aclFinalize());
  return EXIT_SUCCESS;
}
