// `reduce`: combines the elements along some axes of each of a list of tensors.
//
// The work is cut by shape and strides alone, and its parts are combined in order. So a result has
// the same bits for every number of threads.
#pragma once

#include <memory>
#include <span>

#include "core/view.h"
#include "cpu/maths/maths.h"

namespace openaclnn::cpu {

// A bit for each axis.
using AxisSet = uint32_t;
inline constexpr AxisSet kAllAxes = ~AxisSet{0};

struct Reduction {
  const ReduceMaths& maths;
  DType dtype;  // A real type, which each element is cast to, and which the result has.
  AxisSet axes = kAllAxes;
  double parameter = 0;  // For the functor.
  const Total* centres = nullptr;  // For a centred functor and one input: one for each result.
};

// The results of each input in row-major order, one input after the other.
class Totals {
 public:
  Totals(std::unique_ptr<Total[]> totals, int64_t count, DType dtype)
      : totals_(std::move(totals)), count_(count), dtype_(dtype) {}

  std::span<const Total> all() const { return {totals_.get(), static_cast<size_t>(count_)}; }
  std::span<Total> all() { return {totals_.get(), static_cast<size_t>(count_)}; }

  // Casts them into outputs that have as many elements. It cannot fail.
  void write(Views outputs) const;
  void write(const View& out) const { write({&out, 1}); }

 private:
  std::unique_ptr<Total[]> totals_;
  int64_t count_;
  DType dtype_;
};

// The inputs have one type. Nothing is written yet, so outputs may overlap them in any way. Throws
// std::bad_alloc.
Totals reduce(const Reduction& reduction, Views inputs);

inline Totals reduce(const Reduction& reduction, const View& input) {
  return reduce(reduction, {&input, 1});
}

}  // namespace openaclnn::cpu
