// The rules for the arguments of copies and fills of at least one byte.
#pragma once

#include "acl/acl_rt.h"
#include "cpu/runtime/blocks.h"

namespace openaclnn::cpu {

Status check_copy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind);
Status check_queued_copy(void* dst, size_t destMax, const void* src, size_t count,
                         aclrtMemcpyKind kind);
Status check_rows(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                  size_t height, aclrtMemcpyKind kind);
Status check_fill(void* devPtr, size_t maxCount, size_t count);

// From the first byte of the first row to the last of the last, or SIZE_MAX.
size_t span_of_rows(size_t pitch, size_t width, size_t height);

// The bytes lie within the block that they start in, if any, and within the address space.
Status require_in_bounds(const char* name, const void* start, size_t size);
Status require_in_block(const char* name, const void* start, size_t size, const Block& block);

}  // namespace openaclnn::cpu
