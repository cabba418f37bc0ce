// Finds the elements at arbitrary row-major positions of a strided view.
#pragma once

#include "cpu/engine/nest.h"

namespace openaclnn::cpu {

class Locator {
 public:
  explicit Locator(const View& view);

  // Turns positions into INT64 distances, in elements, from the view's lowest element.
  void locate(Indices positions, int64_t count, std::byte* distances) const;

 private:
  template <class Index, bool kSmall, size_t kAxes>
  void locate_as(const std::byte* positions, int64_t count, std::byte* distances) const;

  MergedAxes merged_;
  uint64_t first_;  // The distance of position 0.
  bool small_;  // Whether all positions fit 32 bits.
};

}  // namespace openaclnn::cpu
