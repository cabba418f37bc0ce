#include "cpu/reduce/reduce.h"

#include <algorithm>
#include <vector>

#include "core/allocation.h"
#include "core/measure.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/move.h"
#include "cpu/engine/tile_buffer.h"
#include "cpu/reduce/division.h"

namespace openaclnn::cpu {
namespace {

// Kernels widen 16-bit floats by themselves. A result of DOUBLE needs the kernel that compensates.
DType cast_before_folding(DType input, DType wanted) {
  return is_float(input) && wanted == ACL_FLOAT && size_of(input) == 2 ? input : wanted;
}

class Folder {
 public:
  Folder(const Reduction& reduction, DType input)
      : axes_(reduction.axes),
        parameter_(reduction.parameter),
        centres_(reduction.centres),
        cast_(cast_before_folding(input, reduction.dtype)),
        stored_(dtype_of(stored_for(cast_))),
        kernel_(reduction.maths.kernel(stored_for(cast_))) {}

  const ReduceKernel& kernel() const { return kernel_; }
  Division divide(const View& input) const {
    return {input, axes_, input.dtype != stored_ || cast_ != stored_};
  }

  // `totals` has the results of the first part, then those of the second, and so on. Those of an
  // only part are finished.
  void fold(const View& input, Total* totals, const Pass& pass, Share share) const {
    const Division division = divide(input);
    const TileBuffer packed(Division::kPackedTile * size_of(stored_));
    const TileBuffer block_buffer(Division::kWidestBlock * int64_t{sizeof(Total)});
    auto* const block_totals = reinterpret_cast<Total*>(block_buffer.data());
    const TileBuffer errors_and_centres(2 * Division::kWidestBlock * int64_t{sizeof(double)});
    auto* const errors = reinterpret_cast<double*>(errors_and_centres.data());
    double* const centres = errors + Division::kWidestBlock;
    const bool has_errors = stored_ == ACL_DOUBLE;
    const int64_t stride = division.kept.first().stride;
    const int64_t tasks = division.tasks();
    for (int64_t task = share.first_of(tasks), end = share.end_of(tasks); task < end; ++task) {
      const int64_t part = task % division.parts;
      const auto block = division.kept.place(task / division.parts, division.across);
      std::fill_n(block_totals, block.length, kernel_.identity);
      if (has_errors) std::fill_n(errors, block.length, 0.0);
      for (int64_t i = 0; centres_ != nullptr && i < block.length; ++i)
        centres[i] = centres_[block.result + i * stride].real;
      const Share tiles{part, part + 1, division.parts};
      for (int64_t i = tiles.first_of(division.tiles); i < tiles.end_of(division.tiles); ++i) {
        const auto tile = division.reduced.place(i, division.along);
        const Loop along{tile.length, 0, division.reduced.first().step};
        const Loop across{block.length, 0, division.kept.first().step};
        const Patch patch{packed.data(), input.first() + block.offset + tile.offset,
                          division.by_rows ? along : across, division.by_rows ? across : along,
                          size_of(stored_)};
        const Patch rows = division.packs ? pack(patch, input.dtype, pass) : patch;
        (division.by_rows ? kernel_.fold_rows : kernel_.fold_columns)(
            {block_totals, rows.src, rows.outer.extent, rows.inner.extent, rows.outer.src_step,
             parameter_, errors, centres});
      }
      for (int64_t i = 0; has_errors && i < block.length; ++i)
        block_totals[i] = corrected(block_totals[i], errors[i]);
      if (division.parts == 1) kernel_.finish(block_totals, block.length, 1, parameter_);
      Total* const first = totals + part * division.results + block.result;
      if (stride == 1) {
        std::copy_n(block_totals, block.length, first);
      } else {
        for (int64_t i = 0; i < block.length; ++i) first[i * stride] = block_totals[i];
      }
    }
  }

 private:
  Patch pack(Patch patch, DType dtype, const Pass& pass) const {
    patch.inner.dst_step = patch.size;
    patch.outer.dst_step = patch.inner.extent * patch.size;
    transform_patch(pass.kernels, Transform::cast(pass.kernels, dtype, cast_, stored_), patch);
    patch.src = patch.dst;
    patch.outer.src_step = patch.outer.dst_step;
    return patch;
  }

  AxisSet axes_;
  double parameter_;
  const Total* centres_;
  DType cast_;
  DType stored_;
  const ReduceKernel& kernel_;
};

// Where the totals of one input lie.
struct Span {
  int64_t first;
  int64_t results;
  int64_t parts;
};

}  // namespace

Totals reduce(const Reduction& reduction, Views inputs) {
  const DefaultFloatMode mode;
  const Folder folder(reduction, inputs.empty() ? reduction.dtype : inputs[0].dtype);
  const auto traffic_of = [&](size_t i) {
    return std::min(inputs[i].count, int64_t{1} << 40) * inputs[i].size;
  };
  std::vector<Span> spans;
  spans.reserve(inputs.size());
  int64_t count = 0;
  int64_t traffic = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Division division = folder.divide(inputs[i]);
    spans.push_back({count, division.results, division.parts});
    if (__builtin_add_overflow(count, division.results * division.parts, &count))
      throw std::bad_alloc();
    traffic += traffic_of(i);
  }
  auto totals = allocate_array<Total>(static_cast<uint64_t>(count));

  const Pass pass = Pass(traffic).without_streaming();
  const auto fold = [&](size_t i, Share share) {
    folder.fold(inputs[i], totals.get() + spans[i].first, pass, share);
  };
  if (pass.is_parallel(traffic)) {
    pass.split_list(inputs.size(), traffic_of, fold);
  } else {
    for (size_t i = 0; i < inputs.size(); ++i) fold(i, Share{});
  }

  // The results close up over the totals of later parts.
  int64_t done = 0;
  for (size_t i = 0; const auto [first, results, parts] : spans) {
    Total* const own = totals.get() + first;
    const bool is_empty = inputs[i++].empty();
    if (is_empty) std::fill_n(own, results, folder.kernel().identity);
    if (is_empty || parts > 1) folder.kernel().finish(own, results, parts, reduction.parameter);
    if (first != done) std::copy(own, own + results, totals.get() + done);
    done += results;
  }
  return {std::move(totals), done, reduction.dtype};
}

void Totals::write(Views outputs) const {
  const DefaultFloatMode mode;
  // An integer wraps to its own type first. A float is rounded only once.
  const DType wide = is_float(dtype_) ? ACL_DOUBLE : ACL_INT64;
  const DType by_way_of = is_float(dtype_) ? wide : dtype_;
  int64_t done = 0;
  for (const View& out : outputs) {
    const Axis axis{out.count, 1};
    const View from =
        make_view(reinterpret_cast<std::byte*>(totals_.get()), wide, {&axis, 1}, done);
    const Pass pass(traffic_of(from, out));
    move(from, out, Transform::cast(pass.kernels, wide, by_way_of, out.dtype), pass);
    done += out.count;
  }
}

}  // namespace openaclnn::cpu
