// A functor of this folder, compiled into kernels for each type and instruction set.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/dtype.h"
#include "cpu/maths/by_target.h"

namespace openaclnn::cpu {

// The types that kernels read and write. The engines cast any other to one of these. Only `map`
// has kernels for BOOL.
enum class Stored : uint8_t { f32, f16, bf16, f64, i32, i64, b8 };

constexpr DType dtype_of(Stored stored) {
  constexpr std::array kTypes = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE,
                                 ACL_INT32, ACL_INT64,   ACL_BOOL};
  return kTypes[static_cast<size_t>(stored)];
}

// The one that holds every value of a real type, or wraps with it.
Stored stored_for(DType dtype);

// Those for integers are missing where no operator takes any.
template <class Kernel>
using ByType = std::array<Kernel, 6>;

template <class Kernel>
struct Maths : ByTarget<ByType<Kernel>> {
  using ByTarget<ByType<Kernel>>::ByTarget;

  const Kernel& kernel(Stored stored) const { return this->current()[static_cast<size_t>(stored)]; }
};

inline constexpr size_t kMaxMapInputs = 8;
// A kernel's step covers at most this much of an operand.
inline constexpr int64_t kMaxStepBytes = 128;

// Adjacent elements. `out` may be one of the inputs, and otherwise meets none.
struct MapRow {
  std::byte* out;
  // A scalar is one value of the type that is computed in: FLOAT for a 16-bit float. If that is a
  // NaN its lower half is 0, as is that of every NaN that arithmetic makes from BF16.
  std::array<const std::byte*, kMaxMapInputs> inputs;
  int64_t count;  // A multiple of the kernel's step.
  bool stream;  // Whether to bypass the caches. If so, `out` covers whole cache lines.
};

struct MapKernel {
  void (*apply)(const MapRow&);
  int32_t step;  // A power of two.
  // A bit for each operand that is BOOL whatever the kernel's type: the output, then the inputs.
  uint32_t bool_operands;
};

using MapKernels = std::array<MapKernel, 7>;

struct MapMaths : ByTarget<MapKernels> {
  using ByTarget::ByTarget;

  // Its `apply` is nullptr if the functor leaves this type to a wider one.
  const MapKernel& kernel(Stored stored) const {
    const MapKernel& best = current()[static_cast<size_t>(stored)];
    return best.apply != nullptr ? best : portable()[static_cast<size_t>(stored)];
  }
};

// Floats are reduced in DOUBLE, and integers in INT64.
union Total {
  double real;
  int64_t integer;
};

// The error of a total that has met an infinity is NaN.
inline Total corrected(Total total, double error) {
  return error != 0 && std::isfinite(error) ? Total{.real = total.real + error} : total;
}

// A total of a column stays in its register for so many rows.
inline constexpr int64_t kRowsFoldedAtOnce = 4;

// Rows of adjacent elements.
struct ReduceTile {
  Total* totals;
  const std::byte* src;
  int64_t rows;
  int64_t columns;
  int64_t pitch;
  double parameter;
  double* errors;  // What rounding has dropped from each total. Only compensated sums add to them.
  const double* centres;  // One for each total. Only centred functors read them.
};

struct ReduceKernel {
  void (*fold_rows)(const ReduceTile&);  // Each into a total of its own.
  void (*fold_columns)(const ReduceTile&);  // Likewise.
  Total identity;
  // `totals` has `count` for each part. The results replace those of the first.
  void (*finish)(Total* totals, int64_t count, int64_t parts, double parameter);
};

struct ReduceMaths : Maths<ReduceKernel> {
  using Maths::Maths;
};

}  // namespace openaclnn::cpu
