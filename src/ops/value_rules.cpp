#include "ops/value_rules.h"

#include <algorithm>
#include <array>
#include <limits>

#include "cpu/dense/dense.h"
#include "cpu/dense/widened.h"

namespace openaclnn {
namespace {

Status require_values_up_to(const Operand& input, double highest) {
  const cpu::DenseInput elements(input);
  constexpr int64_t kPiece = 512;
  std::array<double, kPiece> buffer;
  for (int64_t first = 0; first < input->count; first += kPiece) {
    const int64_t count = std::min(kPiece, input->count - first);
    const double* values = cpu::read_widened(elements.view(), first, count, buffer.data());
    for (int64_t i = 0; i < count; ++i) {
      if (values[i] >= 0 && values[i] <= highest) continue;
      return invalid("{} is {}, but must be in [0, {}]", Label{input.name(), first + i}, values[i],
                     highest);
    }
  }
  return kOk;
}

}  // namespace

double single_value(const Operand& operand) {
  return Scalar(operand->first(), operand->dtype).to_double();
}

Status require_probabilities(const Operand& input) { return require_values_up_to(input, 1); }

Status require_no_negatives(const Operand& input) {
  return require_values_up_to(input, std::numeric_limits<double>::infinity());
}

}  // namespace openaclnn
