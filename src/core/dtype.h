// Data types: their sizes, sets of them, and the rules of promotion.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "acl/acl_base.h"
#include "core/text.h"

namespace openaclnn {

using DType = aclDataType;

// In the order of promotion. `other` has no arithmetic here.
enum class TypeClass : uint8_t { boolean, integer, floating, complex, other };

struct TypeInfo {
  const char* name = nullptr;  // nullptr for a value that is no type.
  uint8_t bits = 0;
  TypeClass type_class = TypeClass::other;
};

const TypeInfo& info(DType dtype);

// Whole bytes per element: 0 for the types that are smaller.
inline int size_of(DType dtype) { return info(dtype).bits / 8; }

class DTypeSet {
 public:
  constexpr DTypeSet(std::initializer_list<DType> members) {
    for (const DType member : members) bits_ |= uint64_t{1} << member;
  }
  constexpr bool contains(DType dtype) const {
    return static_cast<uint32_t>(dtype) < 64 && ((bits_ >> dtype) & 1) != 0;
  }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr DTypeSet without(DTypeSet others) const {
    others.bits_ = bits_ & ~others.bits_;
    return others;
  }

 private:
  uint64_t bits_ = 0;
};

// The common type of two arithmetic types, as in PyTorch, if they have one.
std::optional<DType> promote(DType a, DType b);

// A cast may narrow, but not go down a class.
inline bool can_cast(DType from, DType to) { return info(from).type_class <= info(to).type_class; }

void write(Text& text, DType dtype);
void write(Text& text, DTypeSet set);

}  // namespace openaclnn
