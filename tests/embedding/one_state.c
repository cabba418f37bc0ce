// Opens each library that is named, and shows that all of them are one. With -DLINKED, so is the
// library that this program was linked with.
#include "loading.h"

int main(int argc, char** argv) {
  REQUIRE(argc > 2);
#ifdef LINKED
  void* first = open_library(NULL);
  REQUIRE(aclInit(NULL) == ACL_SUCCESS);
#else
  void* first = open_library(argv[1]);
  REQUIRE(FROM(first, aclInit)(NULL) == ACL_SUCCESS);
#endif
  for (int i = 1; i < argc; ++i) {
    void* library = open_library(argv[i]);
    REQUIRE(FROM(library, aclInit)(NULL) == ACL_ERROR_REPEAT_INITIALIZE);
    void* block = NULL;
    REQUIRE(FROM(library, aclrtMalloc)(&block, 1, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
    REQUIRE(FROM(first, aclrtFree)(block) == ACL_SUCCESS);
    clear_buffer(first, library);
  }
  return EXIT_SUCCESS;
}
