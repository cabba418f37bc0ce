// What rules and back ends ask of all the members of a list at once.
#pragma once

#include <cstdint>

#include "core/view.h"

namespace openaclnn {

// Those of a list are the union of its members'. So a list that obeys a rule is never walked for
// it.
class Traits {
 public:
  Traits() = default;
  explicit Traits(const View& view)
      : bits_(uint64_t{1} << view.rank | (view.contiguous ? 0 : kStrided) |
              (view.may_coincide ? kCoinciding : 0) | (view.is_misplaced() ? kMisplaced : 0)) {
    dtypes_.insert(view.dtype);
  }

  void operator|=(Traits others) {
    dtypes_ |= others.dtypes_;
    bits_ |= others.bits_;
  }

  DTypeSet dtypes() const { return dtypes_; }
  bool any_rank_above(int rank) const { return (bits_ & kRanks) >> rank > 1; }
  bool any_strided() const { return (bits_ & kStrided) != 0; }
  bool any_may_coincide() const { return (bits_ & kCoinciding) != 0; }
  bool any_misplaced() const { return (bits_ & kMisplaced) != 0; }

 private:
  // A bit for each rank, and then these.
  static constexpr uint64_t kStrided = uint64_t{2} << kMaxRank;
  static constexpr uint64_t kCoinciding = kStrided << 1;
  static constexpr uint64_t kMisplaced = kStrided << 2;
  static constexpr uint64_t kRanks = kStrided - 1;

  DTypeSet dtypes_{};
  uint64_t bits_ = 0;
};

}  // namespace openaclnn
