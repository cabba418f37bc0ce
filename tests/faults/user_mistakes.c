// A user's program under AddressSanitizer. The library must not hide the mistake named by argv[1].
#include <string.h>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"

// Several, because a stale copy of one pointer on the stack would hide its leak.
static void describe_tensors(void* data, int leak) {
  const int64_t extent = 10;
  for (int i = 0; i < 10; ++i) {
    const aclTensor* tensor =
        aclCreateTensor(&extent, 1, ACL_UINT8, NULL, 0, ACL_FORMAT_ND, &extent, 1, data);
    if (!leak) aclDestroyTensor(tensor);
  }
}

int main(int argc, char** argv) {
  const char* mistake = argc > 1 ? argv[1] : "none";
  void* block = NULL;
  if (aclrtMalloc(&block, 10, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) return 1;
  volatile char* bytes = block;
  bytes[strcmp(mistake, "overrun") == 0 ? 10 : 9] = 1;
  describe_tensors(block, strcmp(mistake, "leak") == 0);
  if (aclrtFree(block) != ACL_SUCCESS) return 1;
  if (strcmp(mistake, "use_after_free") == 0) bytes[0] = 1;
  return 0;
}
