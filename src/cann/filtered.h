// Defines a name of libopenaclnn, for the link editor. This library is an ELF filter of that one,
// so the dynamic loader binds the name to the function there, and never to the one here.
#pragma once

#include "cann/export.h"

static int unfiltered(void) { return ACL_ERROR_INTERNAL_ERROR; }

#define FILTERED(name) \
  EXPORT int filtered_##name(void) __asm__(#name) __attribute__((alias("unfiltered")));
