// Repeats the whole tiny call, for callgrind to count. Usage: bench_tiny_call TIMES
#include <cstdio>
#include <cstdlib>

#include "calls.h"

int main(int argc, char** argv) {
  for (long left = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1; left > 0; --left) {
    if (bench::whole_tiny_call() != ACLNN_SUCCESS) {
      std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
      return 1;
    }
  }
  return 0;
}
