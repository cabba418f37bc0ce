#include "support/operator_call.h"
#include "support/target.h"

bool fuzz::try_input(model::Choices& choices) {
  return try_operator_call(model::Operator::foreach_copy, choices);
}
