#include "strict/footprint.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

namespace openaclnn::strict {
namespace {

// Whether some sum of steps, each taken from 0 to `most` times, lies in an interval. That is
// NP-hard in general, but the strides of one array leave only a few choices for each step.
class BoundedSum {
 public:
  void add_axes_of(const Footprint& footprint) {
    for (const Axis& axis : footprint.axes) {
      if (axis.extent == 1 || axis.stride == 0) continue;
      const int64_t step = std::abs(axis.stride) * footprint.unit;
      Term* const end = terms_.data() + count_;
      Term* const same = std::ranges::find(terms_.data(), end, step, &Term::step);
      if (same == end) terms_[count_++] = {.step = step, .most = 0};
      same->most += axis.extent - 1;
    }
  }

  bool can_reach(int64_t low, int64_t high) {
    std::span rest = terms();
    std::ranges::sort(rest, {}, &Term::step);
    // A step that cannot jump over the interval only widens it.
    for (; !rest.empty() && rest.front().step <= high - low + 1; rest = rest.subspan(1))
      low -= rest.front().step * rest.front().most;
    int64_t reach = 0;
    int64_t divisor = 0;
    for (Term& term : rest) {
      term.reach = reach += term.step * term.most;
      term.divisor = divisor = std::gcd(divisor, term.step);
    }
    return search(rest, low, high);
  }

  // Widens a row by the steps that leave no gap in it, and gives the divisor of the others.
  int64_t divide_into_rows(int64_t& width) {
    std::ranges::sort(terms(), {}, &Term::step);
    int64_t pitch = 0;
    for (const Term& term : terms()) {
      if (term.step <= width) {
        width += term.step * term.most;
      } else {
        pitch = std::gcd(pitch, term.step);
      }
    }
    return pitch;
  }

 private:
  struct Term {
    int64_t step;
    int64_t most;
    // Of this and the smaller ones.
    int64_t reach = 0;
    int64_t divisor = 0;
  };

  std::span<Term> terms() { return {terms_.data(), count_}; }

  bool search(std::span<const Term> rest, int64_t low, int64_t high) {
    if (rest.empty() || high < 0) return low <= 0 && 0 <= high;
    const Term& term = rest.back();
    high = std::min(high, term.reach);
    if (high / term.divisor * term.divisor < low) return false;
    const int64_t missing = low - (term.reach - term.step * term.most);
    const int64_t last = std::min(term.most, high / term.step);
    for (int64_t times = missing > 0 ? (missing - 1) / term.step + 1 : 0;
         times <= last && tries_left_-- > 0; ++times) {
      const int64_t taken = times * term.step;
      if (search(rest.first(rest.size() - 1), low - taken, high - taken)) return true;
    }
    return false;
  }

  std::array<Term, 2 * kMaxRank> terms_;
  size_t count_ = 0;
  int64_t tries_left_ = 1'000'000;
};

int64_t width_of_run(const Footprint& footprint) {
  return footprint.axes.empty() ? static_cast<int64_t>(footprint.range.end - footprint.range.begin)
                                : footprint.width;
}

}  // namespace

bool Footprint::meets(const Footprint& other) const {
  if (!range.meets(other.range)) return false;
  if (axes.empty() && other.axes.empty()) return true;
  // Step up from our first element and down from its last, until the two touch.
  BoundedSum steps;
  steps.add_axes_of(*this);
  steps.add_axes_of(other);
  const auto distance = static_cast<int64_t>(other.range.end - range.begin);
  return steps.can_reach(distance - width_of_run(*this) - width_of_run(other) + 1, distance - 1);
}

bool Footprint::may_meet(const Rows& rows, uintptr_t end) const {
  const auto row_width = static_cast<int64_t>(rows.first.end - rows.first.begin);
  if (row_width >= rows.pitch) return true;
  const Axis down{static_cast<int64_t>(end - rows.first.begin - 1) / rows.pitch + 1, rows.pitch};
  const uintptr_t last_end =
      rows.first.end + static_cast<uintptr_t>((down.extent - 1) * rows.pitch);
  return meets({{rows.first.begin, last_end}, {&down, 1}, row_width, 1});
}

Rows Footprint::rows() const {
  if (axes.empty()) return {range};
  BoundedSum steps;
  steps.add_axes_of(*this);
  int64_t row_width = width;
  const int64_t pitch = steps.divide_into_rows(row_width);
  return {{range.begin, range.begin + static_cast<uintptr_t>(row_width)}, pitch};
}

bool Footprint::covers(const Footprint& other) const {
  const auto same = [](Axis a, Axis b) { return a.extent == b.extent && a.stride == b.stride; };
  return axes.empty() ||
         (width == other.width && unit == other.unit && std::ranges::equal(axes, other.axes, same));
}

}  // namespace openaclnn::strict
