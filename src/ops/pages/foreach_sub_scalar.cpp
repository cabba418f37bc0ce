#include <algorithm>

#include "core/allocation.h"
#include "core/measure.h"
#include "cpu/engine/move.h"
#include "cpu/map/map.h"
#include "ops/foreach_rules.h"
#include "ops/generated/pages.h"

namespace openaclnn {
namespace {

Status require_suitable_dtype(const View& scalar, const Operands& x) {
  if (x.empty()) return kOk;
  const DType needed = x[0].dtype == ACL_BF16 ? ACL_FLOAT : x[0].dtype;
  if (scalar.dtype == needed) return kOk;
  return bad_type("scalar has dtype {}, but needs {} because x[0] has {}", scalar.dtype, needed,
                  x[0].dtype);
}

// The page lets an output have another shape, and more elements, than `map` would.
bool outputs_suit_map(const Operands& x, const Operands& out) {
  if (x.parameter->elements != out.parameter->elements) return false;
  return !out.traits().any_strided() ||
         std::ranges::equal(x, out, [](const View& from, const View& to) {
           return to.contiguous || same_shape_but_for_ones(from.axes(), to.axes());
         });
}

}  // namespace

Status ForeachSubScalar::check() const {
  TRY(require_dtype_of_page(plan, x));
  TRY(require_dtype(scalar, plan.op().types.without({ACL_BF16})));
  TRY(require_dtype_of_page(plan, out));
  TRY(require_same_leading_dtype(x, out));
  TRY(require_suitable_dtype(*scalar, x));
  TRY(require_one_dtype(x));
  TRY(require_one_dtype(out));
  TRY(require_same_length(kTilingError, x, out));
  for (const Operands& operands : {x, Operands(scalar), out}) {
    TRY(require_rank(kTilingError, operands, kMaxKernelRank));
  }
  TRY(require_one_element(kTilingError, {"scalar"}, *scalar));
  return require_room(x, out);
}

Status ForeachSubScalar::run() const {
  if (x.empty()) return kOk;
  const DType dtype = x[0].dtype;
  const Scalar subtrahend(scalar->first(), scalar->dtype);
  const auto subtract = [&](Views minuends, Views differences) {
    cpu::map(*plan.op().maths, dtype, {minuends, subtrahend}, differences);
  };
  if (outputs_suit_map(x, out)) {
    subtract(x, out);
    return kOk;
  }

  const int64_t largest = std::ranges::max(x, {}, &View::count).count;
  const auto scratch = allocate_array<std::byte>(static_cast<uint64_t>(largest * x[0].size));
  for (size_t i = 0; i < x.size(); ++i) {
    const Axis axis{x[i].count, 1};
    const View difference = make_view(scratch.get(), dtype, {&axis, 1}, 0);
    subtract({&x[i], 1}, {&difference, 1});
    cpu::copy(difference, out[i]);
  }
  return kOk;
}

}  // namespace openaclnn
