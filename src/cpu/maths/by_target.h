// A table of kernels, compiled once for each instruction set.
#pragma once

#include <array>
#include <cstddef>

namespace openaclnn::cpu {

// The position of the instruction set that is in use.
size_t current_target();

// OPENACLNN_FOR_EACH_TARGET of prelude.h initialises it.
template <class Table>
class ByTarget {
 public:
  constexpr ByTarget(const Table* portable, const Table* avx2_or_neon, const Table* avx512) noexcept
      : tables_{portable, avx2_or_neon, avx512} {}

  const Table& current() const { return *tables_[current_target()]; }
  const Table& portable() const { return *tables_[0]; }

 private:
  std::array<const Table*, 3> tables_;
};

}  // namespace openaclnn::cpu
