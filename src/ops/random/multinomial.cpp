#include <algorithm>
#include <cmath>
#include <span>

#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/random/draw.h"
#include "ops/generated/random.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

using Weights = std::span<const double>;

Status require_weights(Weights weights, int64_t row) {
  bool has_positive = false;
  for (const double& weight : weights) {
    if (!std::isfinite(weight) || weight < 0) {
      return invalid("self has weight {} at {} in row {}, but needs finite ones of at least 0",
                     weight, &weight - weights.data(), row);
    }
    has_positive |= weight > 0;
  }
  return has_positive ? kOk
                      : invalid("self has only zeros in row {}, but needs a positive weight", row);
}

// A zero weight repeats the running sum before it, and so is never the first to pass a number.
void pick_with_replacement(Weights weights, cpu::RandomCursor& cursor, std::span<int64_t> picks,
                           double* sums) {
  const double largest = std::ranges::max(weights);  // So the total is finite, and not tiny.
  double total = 0;
  for (size_t i = 0; i < weights.size(); ++i) sums[i] = total += weights[i] / largest;
  for (int64_t& pick : picks)
    pick = std::upper_bound(sums, sums + weights.size(), cursor.fraction() * total) - sums;
}

struct Arrival {
  double log_time;
  int64_t category;
};

// A race: each category arrives after an exponential time, with its weight as the rate. Those of
// weight 0 come last, which beam search relies on when it asks for more than top-k has left.
void pick_without_replacement(Weights weights, cpu::RandomCursor& cursor, std::span<int64_t> picks,
                              Arrival* arrivals) {
  for (size_t i = 0; i < weights.size(); ++i) {
    arrivals[i] = {std::log(-std::log(cursor.fraction())) - std::log(weights[i]),
                   static_cast<int64_t>(i)};
  }
  std::partial_sort(arrivals, arrivals + picks.size(), arrivals + weights.size(),
                    [](const Arrival& a, const Arrival& b) { return a.log_time < b.log_time; });
  for (int64_t& pick : picks) pick = arrivals++->category;
}

}  // namespace

Status Multinomial::check() const {
  TRY(require_supported_dtype(plan, self));
  TRY(require_rank_between(self, 1, 2));
  TRY(require_at_least({"samples"}, samples, 1));
  Extents shape(*self);
  int64_t& categories = shape[self->rank - 1U];
  if (const int64_t needed = replacement ? 1 : samples; categories < needed)
    return invalid("self has {} categories, but needs at least {}", categories, needed);
  categories = samples;
  return require_result(ACL_INT64, shape, out);
}

Status Multinomial::run() const {
  if (self->empty()) return kOk;
  const int64_t categories = self->axes().back().extent;
  const int64_t rows = self->count / categories;
  const cpu::DenseInput all(self, ACL_DOUBLE);
  const auto weights_of = [&](int64_t row) {
    return Weights(all.elements<double>() + row * categories, static_cast<size_t>(categories));
  };
  for (int64_t row = 0; row < rows; ++row) TRY(require_weights(weights_of(row), row));

  // For one sample the two are the same, and this way is faster.
  const bool replaces = replacement || samples == 1;
  const int64_t blocks_per_row = ((replaces ? samples : categories) + 1) / 2;
  const cpu::DenseOutput picked(plan, out, ACL_INT64);
  const cpu::Parallel tasks(rows, 32 * (categories + samples),
                            categories * int64_t{sizeof(Arrival)});
  tasks.run([&](int64_t first, int64_t end, std::byte* scratch) {
    for (int64_t row = first; row < end; ++row) {
      cpu::RandomCursor cursor({seed, offset}, row * blocks_per_row);
      const std::span picks(picked.elements<int64_t>() + row * samples,
                            static_cast<size_t>(samples));
      if (replaces) {
        pick_with_replacement(weights_of(row), cursor, picks, reinterpret_cast<double*>(scratch));
      } else {
        pick_without_replacement(weights_of(row), cursor, picks,
                                 reinterpret_cast<Arrival*>(scratch));
      }
    }
  });
  picked.finish();
  return kOk;
}

}  // namespace openaclnn
