// The arithmetic of the stand-in's kernels, one element at a time.
#pragma once

#include <acl/acl_base.h>

#include <array>
#include <cstddef>

namespace standin {

// An element's bytes, padded with zeros.
using Element = std::array<std::byte, 16>;

bool is_4_bit(aclDataType dtype);
// 1 for the 4-bit types.
size_t bytes_of(aclDataType dtype);

aclDataType promote(aclDataType a, aclDataType b);
Element cast(const Element& value, aclDataType from, aclDataType to);
Element add(const Element& a, const Element& b, aclDataType dtype);
Element negate(const Element& value, aclDataType dtype);

}  // namespace standin
