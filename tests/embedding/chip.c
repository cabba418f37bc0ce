// Prints what the library takes itself for.
#include <acl/acl.h>
#include <openaclnn/openaclnn.h>
#include <stdio.h>

int main(void) {
  if (aclInit(NULL) != ACL_SUCCESS) {
    puts(aclGetRecentErrMsg());
    return 1;
  }
  printf("%s %s\n", aclrtGetSocName(), openaclnnIsStrict() ? "strict" : "eager");
  return 0;
}
