// The target of every file of spec/: settings and a call, perhaps damaged, held to the model.

#include "acl/acl.h"
#include "hooks/hooks.h"
#include "model/damage.h"
#include "model/generator.h"
#include "model/mismatch.h"
#include "model/trial.h"
#include "support/environment.h"
#include "support/goals.h"
#include "support/operator_choice.h"
#include "support/target.h"

namespace fuzz {
namespace {

using model::Choices;
using model::Space;

constexpr const char* kSocs[] = {"Ascend910A",  "Ascend310P3",    "Ascend310B1",
                                 "Ascend910B2", "Ascend910_9391", "Ascend950PR_9599"};

struct Goals {
  Goal accepted;
  Goal refused;
};

const Goals& goals_at(size_t position) {
  static const std::vector<Goals> goals = [] {
    std::vector<Goals> all;
    for (const model::Operator* op : operators_of_target()) {
      const std::string name(op->name);
      all.push_back({Goal("an accepted call of " + name), Goal("a refused call of " + name)});
    }
    return all;
  }();
  return goals[position];
}

model::Conditions choose_conditions(Choices& choices) {
  static const std::vector<const char*> instruction_sets = model::supported_instruction_sets();
  // This takes one byte however many the machine has.
  return {.instruction_set = instruction_sets[choices.any<uint8_t>() % instruction_sets.size()],
          .threads = choices.among({1U, 1U, 1U, 1U, 1U, 1U, 1U, 1U, 1U, 2U, 3U, 4U}),
          .shrunk_thresholds = static_cast<uint32_t>(choices.below(OPENACLNN_TEST_ALL + 1)),
          .rounding = choices.among(model::kRoundingModes),
          .flushes_subnormals = choices.one_in(2)};
}

bool has_elements(const model::Call& call) {
  return any_operand(call, [](const model::Tensor& tensor) { return count(tensor) > 0; });
}

}  // namespace

void try_input(Choices& choices) {
  const size_t position = choose_operator(choices);
  const Goals& goals = goals_at(position);
  const model::Conditions conditions = choose_conditions(choices);
  model::Settings settings = {.strict = choices.one_in(16)};
  std::vector<std::string> variables;
  if (settings.strict) variables.emplace_back("OPENACLNN_STRICT=1");
  if (const std::string soc = choices.among(kSocs); choices.one_in(settings.strict ? 2 : 16)) {
    settings.product = model::product_of(soc).value_or(model::Product::any);
    variables.push_back("OPENACLNN_SOC=" + soc);
  }
  const int faults = choices.among({0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3});
  Choices damage_choices = choices.part(24);
  const int64_t budget = choices.among({16, 16, 64, 64, 64, 256, 256, 256, 256, 1500, 1500, 9000});
  const Space space = choices.among({Space::device, Space::device, Space::device, Space::device,
                                     Space::device, Space::device, Space::host, Space::pinned});

  const Environment environment(variables);
  model::require_status("aclrtSetDevice", aclrtSetDevice(0), 0);
  {
    model::Arena arena;
    model::Call call = generate_call(
        {.op = operators_of_target()[position], .budget = budget, .space = space}, choices, arena);
    for (int i = 0; i < faults; ++i) damage(call, damage_choices);
    // An empty call, or one without a place for its executor, would say nothing of the operator.
    const bool counts = has_elements(call) && !call.null_executor && !call.null_workspace_size;
    model::Trial trial(std::move(call), arena, settings);
    if (trial.run(conditions) && counts) goals.accepted.reach();
    if (trial.was_refused() && counts) goals.refused.reach();
  }
  model::require_status("aclrtResetDevice", aclrtResetDevice(0), 0);
}

}  // namespace fuzz
