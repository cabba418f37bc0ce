// Finds the elements at arbitrary row-major positions of a strided view.
#pragma once

#include "cpu/engine/nest.h"

namespace openaclnn::cpu {

class Locator {
 public:
  explicit Locator(const View& view);

  // Turns positions into distances, in elements, from the view's lowest element. `buffer` has room
  // for as many INT64.
  Indices locate(const Kernels& kernels, Indices positions, int64_t count, std::byte* buffer) const;

 private:
  MergedAxes merged_;
  uint64_t first_;  // The distance of position 0.
  bool narrow_;  // Whether all positions and distances fit 31 bits.
  std::array<NarrowAxis, kMaxRank> narrow_axes_;
};

}  // namespace openaclnn::cpu
