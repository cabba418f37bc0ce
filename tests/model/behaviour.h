// What the model knows of one operator, or of a family. The files of operators/ define these.
#pragma once

#include <optional>

#include "model/generator.h"
#include "model/rules.h"

namespace model {

// The status of the work itself. Empty if nothing says what the call must write.
using Outcome = std::optional<aclnnStatus>;

struct Behaviour {
  // Makes a call that phase one accepts.
  void (*choose)(Generator& generator);
  // Why phase one may refuse a call whose descriptors are live and well formed.
  Refusals (*check)(const Call& call, Product product);
  // Applies a call that is safe to run to `memory`. One that fails writes nothing.
  Outcome (*run)(const Call& call, Memory& memory);
};

const Behaviour& behaviour_of(const Operator& op);

extern const Behaviour kElementwise, kForeachCopyOrSubScalar, kForeachNorm, kForeachUnscale,
    kForeachZero, kPut, kReduceSum, kStack, kUnmodelled, kZero;

}  // namespace model
