#include "support/operator_call.h"

#include <array>

#include "acl/acl.h"
#include "hooks/hooks.h"
#include "model/damage.h"
#include "model/generator.h"
#include "model/mismatch.h"
#include "model/trial.h"
#include "support/environment.h"

namespace fuzz {
namespace {

using model::Choices;
using model::Space;

constexpr const char* kSocs[] = {"Ascend910A",  "Ascend310P3",    "Ascend310B1",
                                 "Ascend910B2", "Ascend910_9391", "Ascend950PR_9599"};

model::Conditions choose_conditions(Choices& choices) {
  return {.instruction_set = nullptr,
          .threads = choices.among({1U, 1U, 1U, 1U, 1U, 2U, 3U, 4U}),
          .shrunk_thresholds = static_cast<uint32_t>(choices.below(OPENACLNN_TEST_ALL + 1)),
          .rounding = choices.among(model::kRoundingModes),
          .flushes_subnormals = choices.one_in(2)};
}

}  // namespace

bool try_operator_call(const model::Operator& op, Choices& choices) {
  model::Conditions conditions = choose_conditions(choices);
  model::Settings settings = {.strict = choices.one_in(16)};
  std::vector<std::string> variables;
  if (settings.strict) variables.emplace_back("OPENACLNN_STRICT=1");
  if (choices.one_in(16)) {
    const std::string soc = choices.among(kSocs);
    settings.product = model::product_of(soc).value_or(model::Product::any);
    variables.push_back("OPENACLNN_SOC=" + soc);
  }

  // The damage has its own bytes, so that a change to the layout does not change their meaning.
  std::array<uint8_t, 48> damage_bytes{};
  const int faults = choices.among({0, 0, 0, 0, 1, 1, 2, 3});
  for (uint8_t& byte : std::span(damage_bytes).first(static_cast<size_t>(faults) * 16)) {
    byte = choices.any<uint8_t>();
  }

  const Environment environment(variables);
  model::require_status("aclrtSetDevice", aclrtSetDevice(0), 0);
  bool ran_kernels = false;
  {
    model::Arena arena;
    const model::Recipe recipe = {
        .op = &op,
        .budget = choices.among({16, 64, 64, 256, 256, 256, 1500, 9000}),
        .space = choices.one_in(8) ? choices.among({Space::host, Space::pinned}) : Space::device};
    model::Call call = generate_call(recipe, choices, arena);
    Choices damage_choices(damage_bytes);
    for (int i = 0; i < faults; ++i) damage(call, damage_choices);
    model::Trial trial(std::move(call), arena, settings);
    // Trying them all keeps the corpus small, and its meaning the same on every machine.
    for (const char* instruction_set : model::supported_instruction_sets()) {
      conditions.instruction_set = instruction_set;
      ran_kernels = trial.run(conditions);
      if (!trial.may_launch()) break;
    }
  }
  model::require_status("aclrtResetDevice", aclrtResetDevice(0), 0);
  return ran_kernels;
}

}  // namespace fuzz
