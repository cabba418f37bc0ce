// The target for one file of spec/, which the build names in OPERATOR_GROUP.
//
// An input starts with the key of its operator, so it keeps its meaning when operators are added.

#include <cstring>

#include "support/operator_call.h"
#include "support/target.h"

namespace {

const std::vector<const model::Operator*>& group() {
  static const std::vector<const model::Operator*> operators = model::operators_in(OPERATOR_GROUP);
  return operators;
}

// Any other key picks some operator too, for engines that do not use the mutator below.
const model::Operator& operator_for(uint32_t key) {
  for (const model::Operator* op : group()) {
    if (key_of(*op) == key) return *op;
  }
  return *group()[key % group().size()];
}

}  // namespace

bool fuzz::try_input(model::Choices& choices) {
  return try_operator_call(operator_for(choices.any<uint32_t>()), choices);
}

// Only libFuzzer defines this one, and calls the next.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

// Keeps a true key in front, and now and then hands the call to another operator.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  if (LLVMFuzzerMutate != nullptr) size = LLVMFuzzerMutate(data, size, max_size);
  if (size < sizeof(uint32_t)) return size;
  const uint32_t old_key = model::Choices({data, size}).any<uint32_t>();
  const uint32_t key = key_of(operator_for(seed % 8 == 0 ? seed / 8 : old_key));
  std::memcpy(data, &key, sizeof key);
  return size;
}
