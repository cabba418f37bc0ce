// What the programs that open the library with dlopen have in common.
#pragma once

#include <acl/acl.h>
#include <aclnnop/aclnn_zero.h>
#include <dlfcn.h>
#include <openaclnn/openaclnn.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

// The function `name` as `library` has it.
#define FROM(library, name) (__extension__(__typeof__(name)*) find(library, #name))

_Noreturn static inline void fail(const char* file, int line, const char* what) {
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
  _Exit(EXIT_FAILURE);
}

static inline void* open_library(const char* name) {
  void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (!library) fail(__FILE__, __LINE__, dlerror());
  return library;
}

static inline void* find(void* library, const char* name) {
  void* symbol = dlsym(library, name);
  if (!symbol) fail(__FILE__, __LINE__, dlerror());
  return symbol;
}

// Clears enough bytes to need the library's threads, with descriptors and operators that may come
// from different libraries.
static inline void clear_buffer(void* descriptors, void* operators) {
  const int64_t size = 8 << 20;
  char* bytes = malloc(size);
  REQUIRE(bytes);
  bytes[0] = bytes[size - 1] = 1;
  aclTensor* self = FROM(descriptors, aclCreateTensor)(&size, 1, ACL_INT8, NULL, 0, ACL_FORMAT_ND,
                                                       &size, 1, bytes);
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = NULL;
  REQUIRE(FROM(operators, aclnnInplaceZeroGetWorkspaceSize)(self, &workspace_size, &executor) == 0);
  REQUIRE(FROM(operators, aclnnInplaceZero)(NULL, workspace_size, executor, NULL) == 0);
  REQUIRE(FROM(descriptors, aclDestroyTensor)(self) == 0);
  REQUIRE(bytes[0] == 0 && bytes[size - 1] == 0);
  free(bytes);
}
