// One call of any operator through openaclnnRun and openaclnnInferOutputs, or some steps on
// buffers and streams.

#include "openaclnn/run.h"

#include "acl/acl.h"
#include "model/damage.h"
#include "model/generator.h"
#include "model/mismatch.h"
#include "model/run_trial.h"
#include "support/buffers.h"
#include "support/environment.h"
#include "support/operator_choice.h"
#include "support/target.h"

namespace {

using model::Choices;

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

void spoil_number(model::Form form, openaclnnNumber& number, Choices& choices) {
  if (form == model::Form::scalar || form == model::Form::scalar_list || choices.one_in(2)) {
    number.kind = static_cast<openaclnnNumberKind>(choices.among({-1, 5, INT32_MAX}));
  } else if (form == model::Form::float_array) {
    number = {OPENACLNN_NUMBER_REAL, 0, 1e300, 0};
  } else {
    number.kind = OPENACLNN_NUMBER_COMPLEX;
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
    spoil_number(parameter.form,
                 const_cast<openaclnnNumber&>(argument.numbers[choices.below(argument.count)]),
                 choices);
  } else if (kind == 1) {
    argument.count = choices.any<uint64_t>() | uint64_t{1} << 60;
  } else if (kind == 2 && parameter.form != model::Form::string && choices.one_in(2)) {
    argument.text = "";
  } else if (kind == 2 && !parameter.is_output()) {
    argument.forms = &form;
  } else if (parameter.holds_tensors()) {
    argument.numbers = &kNumber;
  } else {
    argument.arrays = &kArray;
  }
}

void try_call(const model::Operator& op, Choices& choices) {
  Choices others = choices.part(48);
  model::Arena arena;
  const model::Recipe recipe = {
      .op = &op, .budget = choices.among({16, 64, 256, 1500}), .space = model::Space::host};
  model::Call call = generate_call(recipe, choices, arena);
  for (int faults = others.among({0, 0, 0, 1, 1, 2, 3}); faults > 0; --faults) damage(call, others);
  model::RunTrial trial(std::move(call), arena);
  trial.run(others);
  trial.run_with_inferred_outputs();
  const size_t position = others.below(op.parameters.size());
  trial.run_spoilt([&](std::span<openaclnnArgument> arguments) {
    spoil(op.parameters[position], arguments[position], others);
  });
}

}  // namespace

void fuzz::try_input(model::Choices& choices) {
  const model::Operator& op = *operators_of_target()[choose_operator(choices)];
  // Only strict mode stages arrays and queues work.
  const Environment environment(choices.one_in(2) ? std::vector<std::string>{"OPENACLNN_STRICT=1"}
                                                  : std::vector<std::string>{});
  model::require_status("aclInit", aclInit(nullptr), 0);
  model::require_status("aclrtSetDevice", aclrtSetDevice(0), 0);
  choices.one_in(8) ? try_buffers(choices) : try_call(op, choices);
  model::require_status("aclrtResetDevice", aclrtResetDevice(0), 0);
  model::require_status("aclFinalize", aclFinalize(), 0);
}
