#include "cpu/dense/assign.h"
#include "cpu/dense/dense.h"
#include "cpu/dense/parallel.h"
#include "cpu/matmul/gemm.h"
#include "cpu/pieces.h"
#include "ops/generated/matmul.h"
#include "ops/matmul/multiplication.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

struct TriangularShapes {
  Extents solution;
  Extents coefficients;
  int64_t order;
  int64_t columns;
};

Status find_triangular_shapes(const TriangularSolve& op, TriangularShapes& shapes) {
  shapes.order = op.self->axes()[op.self->rank - 2].extent;
  shapes.columns = op.self->axes().back().extent;
  for (const Axis& axis : op.a->axes().last(2)) {
    if (axis.extent == shapes.order) continue;
    return invalid("A has shape {}, but must end with a square of the {} rows of self",
                   Shape{op.a->axes()}, shapes.order);
  }
  TRY(find_batch(op.self, op.a, shapes.solution));
  shapes.solution.push_back(shapes.order);
  shapes.coefficients = shapes.solution;
  shapes.solution.push_back(shapes.columns);
  shapes.coefficients.push_back(shapes.order);
  return kOk;
}

// Substitution in place, for some columns of one system.
template <class T>
struct Substitution {
  // Takes the rows from `known` on out of those from `first` on.
  void eliminate(int64_t known, int64_t known_count, int64_t first, int64_t count) const {
    cpu::gemm<T>({count, columns, known_count, a.from(first, known), x.from(known, 0),
                  x.from(first, 0), -1, 1},
                 scratch);
  }

  // Halving leaves nearly all of the work to large products.
  void solve(int64_t first, int64_t count) const {
    if (count == 1) {
      if (has_unit_diagonal) return;
      const T diagonal = *a.from(first, first).template elements<T>();
      for (T& each : std::span(x.from(first, 0).template elements<T>(), size_t(columns)))
        each /= diagonal;
      return;
    }
    const int64_t early_count = count / 2, late_count = count - early_count;
    const int64_t early = is_upper ? first + late_count : first;
    const int64_t late = is_upper ? first : first + early_count;
    solve(early, early_count);
    eliminate(early, early_count, late, late_count);
    solve(late, late_count);
  }

  cpu::Matrix a;
  cpu::Matrix x;
  int64_t columns;
  bool is_upper;
  bool has_unit_diagonal;
  std::byte* scratch;
};

DType type_of_solution(const TriangularSolve& op) {
  return promote(op.self->dtype, op.a->dtype).value_or(ACL_FLOAT);
}

template <class T>
void solve_systems(const TriangularSolve& op, const TriangularShapes& shapes) {
  const int64_t order = shapes.order, columns = shapes.columns;
  const cpu::DenseOutput x(op.plan, op.x_out, cpu::kTypeOf<T>);
  const cpu::DenseOutput m(op.plan, op.m_out, cpu::kTypeOf<T>);
  const int64_t width = std::min(columns, 2 * cpu::kGemmStrip);
  const int64_t strips = columns > 0 ? cpu::divide_up(columns, width) : 0;
  const int64_t systems = op.m_out->count / order / order;
  const cpu::Parallel loop(systems * strips, order * order / 4 * (width + 8),
                           cpu::gemm_scratch_bytes<T>(order, width, order));

  cpu::assign(*op.a, m.view().reshape(shapes.coefficients));
  cpu::assign(*op.self, x.view().reshape(shapes.solution));
  loop.run([&](int64_t first, int64_t end, std::byte* scratch) {
    for (int64_t task = first; task < end; ++task) {
      const int64_t row = task / strips * order, column = task % strips * width;
      const cpu::Matrix a = cpu::Matrix::of(m.elements<T>(), order).from(row, 0);
      Substitution<T>{op.transpose ? a.transposed() : a,
                      cpu::Matrix::of(x.elements<T>(), columns).from(row, column),
                      std::min(width, columns - column),
                      op.upper != op.transpose,
                      op.unitriangular,
                      scratch}
          .solve(0, order);
    }
  });
  x.finish();
  m.finish();
}

}  // namespace

Status TriangularSolve::check() const {
  for (const Operand& matrices : {self, a}) {
    TRY(require_supported_dtype(plan, matrices));
    TRY(require_rank_between(matrices, 2, kMaxRank));
  }
  TriangularShapes shapes;
  TRY(find_triangular_shapes(*this, shapes));
  TRY(require_result(type_of_solution(*this), shapes.solution, x_out));
  return require_result(a->dtype, shapes.coefficients, m_out);
}

Status TriangularSolve::run() const {
  if (m_out->empty()) return kOk;
  TriangularShapes shapes;
  TRY(find_triangular_shapes(*this, shapes));
  cpu::with_computed_type(type_of_solution(*this),
                          [&]<class T>() { solve_systems<T>(*this, shapes); });
  return kOk;
}

}  // namespace openaclnn
