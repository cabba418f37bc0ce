// Makes the mistake that its argument names, looks at no status, and succeeds.
#include <acl/acl.h>
#include <string.h>

int main(int argc, char** argv) {
  const char* const mistake = argc > 1 ? argv[1] : "";
  aclrtStream stream = NULL;
  void* block = NULL;
  void* pinned = NULL;
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  aclrtMalloc(&block, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMallocHost(&pinned, 4);

  for (int round = 0; round < 3; ++round) {
    aclrtMemsetAsync(block, 4, 0, 4, NULL);
    if (strcmp(mistake, "race") == 0) aclrtMemsetAsync(block, 4, 0, 4, stream);
    aclrtSynchronizeStream(NULL);
    if (strcmp(mistake, "touch") == 0) *(volatile char*)block = 1;
    aclrtMemcpyAsync(pinned, 4, block, 4, ACL_MEMCPY_DEVICE_TO_HOST, stream);
    if (strcmp(mistake, "early") == 0) (void)*(volatile char*)pinned;
    aclrtSynchronizeStream(stream);
  }

  aclrtFreeHost(pinned);
  if (strcmp(mistake, "leak") != 0) aclrtFree(block);
  aclrtDestroyStream(stream);
  aclrtResetDevice(0);
  return 0;
}
