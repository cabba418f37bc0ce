// What memory should hold: a copy of each block that the library may touch.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/tensor.h"

namespace model {

// From aclrtMalloc, from aclrtMallocHost, or from elsewhere.
enum class Space { device, pinned, host };

struct Block {
  uintptr_t address;
  Space space;
  std::vector<uint8_t> bytes;

  Interval span() const { return {address, Wide{address} + bytes.size()}; }
  void* pointer() const { return reinterpret_cast<void*>(address); }
};

class Memory {
 public:
  std::vector<Block> blocks;

  // The block that holds all of `bytes`, or nullptr.
  const Block* find(const Interval& bytes) const;
  const Block* find(uintptr_t address) const { return find({address, Wide{address} + 1}); }

  // The copy of a range that find() finds.
  std::span<uint8_t> bytes(const Interval& range);

  // The elements in row-major order.
  std::vector<Element> read(const Tensor& tensor);

  // Writes the first elements in row-major order.
  void write(const Tensor& tensor, const std::vector<Element>& elements);

  // Lets any NaN stand for the one that was computed at `position`, if one was.
  void allow_any_nan(const Tensor& tensor, int64_t position, const Element& element);

  // Writes all the elements, allows any NaN for each NaN among them, and tells if there was one.
  bool write_computed(const Tensor& tensor, const std::vector<Element>& elements);

  // Describes the first difference between a block and what it really holds. Empty if none.
  std::string difference(const Block& block, std::span<const uint8_t> actual) const;

 private:
  struct ComputedNan {
    uintptr_t address;
    aclDataType type;
  };
  std::vector<ComputedNan> computed_nans_;
};

}  // namespace model
