// One call of any operator through openaclnnRun and openaclnnInferOutputs.

#include "openaclnn/run.h"

#include <algorithm>
#include <array>

#include "acl/acl.h"
#include "model/damage.h"
#include "model/generator.h"
#include "model/mismatch.h"
#include "model/run_trial.h"
#include "support/environment.h"
#include "support/target.h"

namespace {

using model::Choices;

// The one with the nearest key, so that adding an operator changes few inputs.
const model::Operator& operator_near(uint32_t key) {
  return *std::ranges::min_element(model::operators(), {},
                                   [&](const model::Operator& op) { return key_of(op) - key; });
}

// What `damage` cannot do, since the two phases have no such fields. None of this is well formed.
void spoil_array(openaclnnArray& array, Choices& choices) {
  switch (choices.below(4)) {
    case 0:
      array.rank = choices.among({-1, OPENACLNN_MAX_RANK + 1, INT32_MIN, INT32_MAX});
      return;
    case 1:
      array.shape = nullptr;
      array.rank = 1;
      return;
    case 2:
      array.dtype = choices.among({ACL_DT_UNDEFINED, ACL_STRING, ACL_UINT1});
      return;
    default:
      array.buffer = reinterpret_cast<openaclnnBuffer*>(choices.any<uintptr_t>() << 1 | 2);
  }
}

void spoil(const model::Parameter& parameter, openaclnnArgument& argument, Choices& choices) {
  static const openaclnnNumber kNumber{};
  static const openaclnnArray kArray{};
  static openaclnnForm form;
  const uint64_t kind = choices.below(4);
  if (kind == 0 && argument.arrays != nullptr && argument.count > 0) {
    spoil_array(const_cast<openaclnnArray&>(argument.arrays[choices.below(argument.count)]),
                choices);
  } else if (kind == 0 && argument.numbers != nullptr && argument.count > 0) {
    const_cast<openaclnnNumber&>(argument.numbers[choices.below(argument.count)]).kind =
        static_cast<openaclnnNumberKind>(choices.among({-1, 5, INT32_MAX}));
  } else if (kind == 1) {
    argument.count = choices.any<uint64_t>() | uint64_t{1} << 60;
  } else if (kind == 2 && !parameter.is_output()) {
    argument.forms = &form;
  } else if (parameter.holds_tensors()) {
    argument.numbers = &kNumber;
  } else {
    argument.arrays = &kArray;
  }
}

bool try_call(const model::Operator& op, Choices& choices) {
  // These have their own bytes, so that a change to the layout does not change their meaning.
  std::array<uint8_t, 64> bytes{};
  for (uint8_t& byte : bytes) byte = choices.any<uint8_t>();
  Choices others(bytes);

  model::Arena arena;
  const model::Recipe recipe = {
      .op = &op, .budget = choices.among({16, 64, 256, 1500}), .space = model::Space::host};
  model::Call call = generate_call(recipe, choices, arena);
  for (int faults = others.among({0, 0, 0, 1, 1, 2, 3}); faults > 0; --faults) damage(call, others);
  model::RunTrial trial(std::move(call), arena);
  const bool succeeded = trial.run(others);
  trial.run_with_inferred_outputs();
  const size_t position = others.below(op.parameters.size());
  trial.run_spoilt([&](std::span<openaclnnArgument> arguments) {
    spoil(op.parameters[position], arguments[position], others);
  });
  return succeeded;
}

}  // namespace

bool fuzz::try_input(model::Choices& choices) {
  const model::Operator& op = operator_near(choices.any<uint32_t>());
  // Only strict mode stages arrays and queues work.
  const Environment environment(choices.one_in(2) ? std::vector<std::string>{"OPENACLNN_STRICT=1"}
                                                  : std::vector<std::string>{});
  model::require_status("aclInit", aclInit(nullptr), 0);
  model::require_status("aclrtSetDevice", aclrtSetDevice(0), 0);
  const bool succeeded = try_call(op, choices);
  model::require_status("aclrtResetDevice", aclrtResetDevice(0), 0);
  model::require_status("aclFinalize", aclFinalize(), 0);
  return succeeded;
}
