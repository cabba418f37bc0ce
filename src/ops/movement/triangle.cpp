// Tril and Triu.
#include <algorithm>
#include <cstring>

#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/kernels/move_bytes.h"
#include "ops/generated/movement.h"
#include "ops/movement/moves.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

enum class Triangle : uint8_t { lower, upper };

Status check_triangle(const Plan& plan, const Operand& self, const Operand& out) {
  TRY(require_supported_dtype(plan, self));
  TRY(require_rank_between(self, 2, kMaxRank));
  return require_moved_result(self->dtype, Extents(*self), out);
}

Status keep_triangle(Triangle kept, const Plan& plan, const Operand& self, int64_t diagonal,
                     const Operand& out) {
  if (self->empty()) return kOk;
  const int64_t rows = self->axes()[self->rank - 2U].extent;
  const int64_t columns = self->axes().back().extent;
  const int64_t pitch = columns * self->size;
  // In row i, the part on the right starts at column i + shift.
  const int64_t shift = std::clamp(diagonal, -rows, columns) + (kept == Triangle::lower ? 1 : 0);

  const cpu::DenseInput input(self);
  const cpu::DenseOutput result(plan, out, self->dtype);
  const cpu::Parallel parallel(self->count / columns, 2 * pitch);
  parallel.run([&](int64_t first, int64_t end, std::byte*) {
    for (int64_t row = first; row < end; ++row) {
      const std::byte* const from = input.elements() + row * pitch;
      std::byte* const to = result.elements() + row * pitch;
      const auto left =
          static_cast<size_t>(std::clamp<int64_t>(row % rows + shift, 0, columns) * self->size);
      const size_t right = static_cast<size_t>(pitch) - left;
      if (kept == Triangle::lower) {
        if (from != to) cpu::move_bytes(to, from, left);
        std::memset(to + left, 0, right);
      } else {
        std::memset(to, 0, left);
        if (from != to) cpu::move_bytes(to + left, from + left, right);
      }
    }
  });
  result.finish();
  return kOk;
}

}  // namespace

Status Tril::check() const { return check_triangle(plan, self, out); }
Status Tril::run() const { return keep_triangle(Triangle::lower, plan, self, diagonal, out); }

Status Triu::check() const { return check_triangle(plan, self, out); }
Status Triu::run() const { return keep_triangle(Triangle::upper, plan, self, diagonal, out); }

Status InplaceTril::check() const { return check_triangle(plan, self_ref, self_ref); }
Status InplaceTril::run() const {
  return keep_triangle(Triangle::lower, plan, self_ref, diagonal, self_ref);
}

Status InplaceTriu::check() const { return check_triangle(plan, self_ref, self_ref); }
Status InplaceTriu::run() const {
  return keep_triangle(Triangle::upper, plan, self_ref, diagonal, self_ref);
}

}  // namespace openaclnn
