#include "model/behaviour.h"

#include <utility>

namespace model {

const Behaviour& behaviour_of(const Operator& op) {
  static constexpr std::pair<std::string_view, const Behaviour*> kKnown[] = {
      {"foreach", &kElementwise},
      {"pointwise", &kElementwise},
      {"aclnnForeachCopy", &kForeachCopyOrSubScalar},
      {"aclnnForeachNonFiniteCheckAndUnscale", &kForeachUnscale},
      {"aclnnForeachNorm", &kForeachNorm},
      {"aclnnForeachSubScalar", &kForeachCopyOrSubScalar},
      {"aclnnForeachZeroInplace", &kForeachZero},
      {"aclnnInplacePut", &kPut},
      {"aclnnInplaceZero", &kZero},
      {"aclnnReduceSum", &kReduceSum},
      {"aclnnStack", &kStack},
  };
  for (const auto& [name, behaviour] : kKnown) {
    if (name == (op.family.empty() ? op.name : op.family)) return *behaviour;
  }
  return kUnmodelled;
}

}  // namespace model
