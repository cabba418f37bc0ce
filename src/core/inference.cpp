#include "core/inference.h"

#include "core/measure.h"

namespace openaclnn {
namespace {

// Rules see the plan as constant, but an open view is theirs to fill.
View& fillable(const View& out) { return const_cast<View&>(out); }

bool measure_again(View& view, bool lacks_shape, bool lacks_dtype) {
  Reach reach;
  const bool is_sound = measure(view, reach) == Flaw::none;
  view.lacks_shape = lacks_shape;
  view.lacks_dtype = lacks_dtype;
  return is_sound;
}

}  // namespace

void open_output(View& view) {
  view.rank = 0;
  measure_again(view, true, true);
}

void infer_dtype(const View& out, DType dtype) {
  if (!out.lacks_dtype) return;
  fillable(out).dtype = dtype;
  measure_again(fillable(out), out.lacks_shape, false);
}

void infer_shape(const View& out, const Extents& shape) {
  if (!out.lacks_shape || shape.size() > kMaxRank) return;
  View& view = fillable(out);
  lay_out({const_cast<Axis*>(view.axis_array), shape.size()}, shape, nullptr);
  view.rank = static_cast<uint8_t>(shape.size());
  if (measure_again(view, false, out.lacks_dtype)) return;
  view.rank = 0;
  measure_again(view, true, out.lacks_dtype);
}

}  // namespace openaclnn
