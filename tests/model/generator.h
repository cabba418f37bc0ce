// Calls that phase one accepts, for the property tests and the fuzz targets alike.
#pragma once

#include <functional>

#include "model/arena.h"
#include "model/call.h"
#include "model/choices.h"
#include "model/layouts.h"
#include "model/values.h"

namespace model {

struct Recipe {
  const Operator* op;
  // About the most elements that the call may read.
  int64_t budget;
  std::span<const aclDataType> dtypes = op->dtypes;
  Space space = Space::device;
};

// Makes a call, with new blocks from `arena` whose copies in the model are filled.
// Its launch succeeds too, unless a tensor holds a bad index or a number that is out of range.
Call generate_call(const Recipe& recipe, Choices& choices, Arena& arena);

inline constexpr Coincidence kAny = Coincidence::allowed;
inline constexpr Coincidence kDistinct = Coincidence::forbidden;

// A call in the making, which Behaviour::choose gives its arguments.
class Generator {
 public:
  Generator(const Recipe& wanted, Choices& source);

  Call generate(Arena& arena) &&;

  Tensor layout(const Dims& shape, aclDataType type, Coincidence coincidence) {
    return choose_layout(choices, shape, type, coincidence);
  }

  // Gives a tensor a block of its own, or a place on, in or right behind an earlier tensor.
  Tensor place(Tensor tensor);

  // The same view, or its neighbour among interleaved channels.
  Tensor shifted(Tensor tensor);
  Tensor shifted_copy_of_earlier();

  void add(size_t argument, const Tensor& tensor) {
    call.arguments[argument].tensors.push_back(tensor);
  }
  void add(size_t argument, const Number& number) {
    call.arguments[argument].numbers.push_back(number);
  }
  // Lays out, places and adds a tensor.
  void add(size_t argument, const Dims& shape, aclDataType type, Coincidence coincidence) {
    add(argument, place(layout(shape, type, coincidence)));
  }

  // Mostly short, and now and then empty or long.
  int64_t list_length();
  // The shapes of the members of a list, which share the budget.
  std::vector<Dims> list_shapes();
  // Now and then with extents of 1 added or dropped.
  Dims output_shape(Dims result);
  // Mostly `result`, and else any type that it can be cast to.
  aclDataType output_dtype(aclDataType result);
  // Any type that a real scalar may have, but mostly those that clients pass.
  aclDataType scalar_dtype();
  // Often one that some operator treats specially.
  Number number(aclDataType type);

  const Recipe& recipe;
  Choices& choices;
  Random random;
  // For the main operands.
  aclDataType dtype;
  // Whether operands may share memory.
  const bool overlaps;
  Call call;
  // Whether inputs need numbers in them, where noise would do for a mere copy.
  bool computes = true;
  // Writes contents that matter, once the operands have their addresses.
  std::function<void(Memory&)> fill;

 private:
  void allocate(Arena& arena);
  void choose_numbers(Memory& memory);

  std::vector<Tensor> placed_;
  uintptr_t blocks_ = 0;
};

}  // namespace model
