// The library behind every name in the CANN-shaped tree: libopenaclnn, and what clients of the
// whole toolkit need besides.
//
// None of this is in libopenaclnn, where on a device it would replace the vendor's functions. It
// has no state, so a process may load several copies. Its functions declare only the leading
// parameters that they read, which every calling convention of Linux allows.
#pragma once

#include "abi/refuse.h"

#define EXPORT __attribute__((visibility("default")))
