// An array, as aclCreateTensor needs it, and the record that stores it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "openaclnn/openaclnn.h"

namespace walker {

struct Type {
  aclDataType code;
  int64_t size;
};

struct View {
  uint64_t address;
  Type type;
  int rank;
  std::array<int64_t, OPENACLNN_MAX_RANK> shape;
  std::array<int64_t, OPENACLNN_MAX_RANK> strides;
  // The lowest element and the end of the highest, in elements from `address`.
  int64_t low;
  int64_t end;

  // Sets `low` and `end`. Empty views, which are rare and have rules of their own, are declined.
  bool measure() {
    low = 0;
    end = 1;
    for (int axis = 0; axis < rank; ++axis) {
      int64_t reach = 0;
      int64_t& side = strides[axis] < 0 ? low : end;
      if (shape[axis] <= 0 || __builtin_mul_overflow(shape[axis] - 1, strides[axis], &reach) ||
          __builtin_add_overflow(side, reach, &side)) {
        return false;
      }
    }
    constexpr int64_t kLimit = int64_t{1} << 56;
    return address != 0 && low > -kLimit && end < kLimit;
  }

  // A record is the arguments of aclCreateTensor: type, rank, offset, storage, base, and then the
  // shape and the strides. `record` in _descriptors.py writes the same.
  void append_to(std::vector<int64_t>& records) const {
    const auto base = static_cast<int64_t>(address + low * type.size);
    for (const int64_t word : {int64_t{type.code}, int64_t{rank}, -low, end - low, base}) {
      records.push_back(word);
    }
    for (int axis = 0; axis < rank; ++axis) records.push_back(shape[axis]);
    for (int axis = 0; axis < rank; ++axis) records.push_back(strides[axis]);
  }
};

// Returns the shape in the record at `next`, and moves `next` past the record.
inline std::span<const int64_t> take_shape(const int64_t*& next) {
  const std::span shape(next + 5, static_cast<size_t>(next[1]));
  next = shape.data() + 2 * shape.size();
  return shape;
}

// Makes a descriptor from the record at `next`, and moves `next` past it.
inline aclTensor* create_tensor(decltype(&aclCreateTensor) create, const int64_t*& next) {
  const int64_t* record = next;
  const int64_t rank = record[1];
  const int64_t* shape = take_shape(next).data();
  return create(shape, rank, static_cast<aclDataType>(record[0]), shape + rank, record[2],
                ACL_FORMAT_ND, &record[3], 1, reinterpret_cast<void*>(record[4]));
}

}  // namespace walker
