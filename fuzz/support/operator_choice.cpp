#include "support/operator_choice.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string>
#include <utility>

#include "model/values.h"

namespace fuzz {
namespace {

std::vector<const model::Operator*> operators_named_by(const std::string& program) {
  std::vector<const model::Operator*> all, named;
  for (const model::Operator& op : model::operators()) {
    all.push_back(&op);
    if (program == std::string("fuzz_").append(op.group)) named.push_back(&op);
  }
  return named.empty() ? all : named;
}

// Any other key picks some operator too, for engines that do not use the mutator below.
size_t position_of(uint32_t key) {
  static const std::vector<uint32_t> keys = [] {
    std::vector<uint32_t> all;
    for (const model::Operator* op : operators_of_target()) all.push_back(key_of(*op));
    return all;
  }();
  const auto found = std::ranges::find(keys, key);
  return found != keys.end() ? static_cast<size_t>(found - keys.begin()) : key % keys.size();
}

}  // namespace

const std::vector<const model::Operator*>& operators_of_target() {
  static const auto operators = operators_named_by(program_invocation_short_name);
  return operators;
}

size_t choose_operator(model::Choices& choices) { return position_of(choices.any<uint32_t>()); }

}  // namespace fuzz

// Only libFuzzer defines this one, and calls the next.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

// libFuzzer's own mutations mostly move bytes, which changes the meaning of all that follow, or
// touch those that are never read. So this mostly changes a few of the first decisions in place.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  constexpr size_t kKeySize = sizeof(uint32_t);
  const size_t head = std::min<size_t>(max_size, 160);
  if (head <= kKeySize) return size;
  model::Random random(seed);
  const uint64_t kind = random.below(8);
  if (kind == 0 && size > 0 && LLVMFuzzerMutate != nullptr)
    size = LLVMFuzzerMutate(data, size, max_size);
  if (size < head) std::fill(data + std::exchange(size, head), data + head, 0);
  if (kind == 1) {
    const size_t start = random.below(head);
    fill_with_noise({data + start, head - start}, random);
  } else if (kind > 1) {
    for (uint64_t count = 1 + random.below(6); count > 0; --count) {
      const size_t position = kKeySize + random.below(head - kKeySize);
      data[position] = static_cast<uint8_t>(random.next());
    }
  }

  // Now and then another operator gets the call.
  model::Choices choices({data, size});
  const auto& operators = fuzz::operators_of_target();
  const uint32_t key = key_of(*operators[random.below(8) == 0 ? random.below(operators.size())
                                                              : fuzz::choose_operator(choices)]);
  std::memcpy(data, &key, kKeySize);
  return size;
}
