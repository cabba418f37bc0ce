// The Stack step: each input moves into its slice of the output.
#include <algorithm>
#include <cstdlib>
#include <list>
#include <vector>

#include "core/measure.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/move.h"
#include "cpu/engine/scratch.h"
#include "cpu/steps/stacking.h"
#include "cpu/steps/steps.h"

namespace openaclnn::cpu {
namespace {

// Slices that lie closer than this share cache lines, or leave pieces too short to prefetch. They
// are written together, a little of each at a time.
constexpr int64_t kCloseSlices = 512;

// Whether each thread had better take a share of every slice: with a slice each, they would write
// to many cache lines in common.
bool is_shared_by_rows(const Stacking& stacking) {
  constexpr int64_t kFewSlices = 4;
  constexpr int64_t kShortTurn = 8 << 10;
  return !stacking.first_slice.contiguous && std::ssize(stacking.inputs) <= kFewSlices &&
         std::abs(stacking.slice_stride) * stacking.out.size <= kShortTurn &&
         stacking.traffic < thresholds().parted_traffic;
}

void stack_by_slices(const Stacking& stacking, const Pass& pass) {
  const std::span inputs = stacking.inputs;
  const auto move_slice = [&](size_t k, Share share) {
    // Moving needs only its offset to be right, not its byte range.
    View slice = stacking.first_slice;
    slice.offset += static_cast<int64_t>(k) * stacking.slice_stride;
    move(inputs[k], slice, stacking.transform_for(inputs[k], pass), pass, share);
  };
  if (pass.is_parallel(stacking.traffic) && !is_shared_by_rows(stacking)) {
    return pass.split_list(
        inputs.size(), [&](size_t k) { return weight_of(inputs[k], stacking.first_slice); },
        move_slice);
  }
  pass.split(stacking.traffic, [&](Share share) {
    for (size_t k = 0; k < inputs.size(); ++k) move_slice(k, share);
  });
}

void write_slices(const Stacking& stacking) {
  const Pass pass(stacking.traffic);
  if (try_weave(stacking, pass.for_runs())) return;
  const bool close = stacking.inputs.size() > 1 && !stacking.first_slice.contiguous &&
                     std::abs(stacking.slice_stride) * stacking.out.size < kCloseSlices;
  close ? stack_by_blocks(stacking, pass) : stack_by_slices(stacking, pass);
}

}  // namespace

Stacking::Stacking(std::span<const View> tensors, size_t axis, DType common_dtype,
                   const View& output)
    : inputs(tensors),
      out(output),
      common(common_dtype),
      slice_stride(inputs.size() > 1 ? out.axes()[axis].stride : 0) {
  size_t rank = 0;
  for (size_t i = 0; i < out.rank; ++i) {
    if (i != axis) slice_axes[rank++] = out.axes()[i];
  }
  first_slice = make_view(out.data, out.dtype, {slice_axes.data(), rank}, out.offset);
  for (const View& input : inputs) {
    traffic += traffic_of(input, out);
    widest = std::max<int64_t>(widest, input.size);
    any_strided |= !input.contiguous;
    any_cast |= input.dtype != out.dtype;
  }
}

void stack(std::span<const View> inputs, size_t axis, DType common, const View& out) {
  if (out.empty()) return;

  const auto overlaps = [&](const View& input) { return input.range().meets(out.range()); };
  std::vector<View> safe_inputs;
  std::list<Scratch> copies;
  if (std::ranges::any_of(inputs, overlaps)) {
    for (const View& input : inputs) {
      safe_inputs.push_back(overlaps(input) ? copies.emplace_back(input).hold(input) : input);
    }
    inputs = safe_inputs;
  }
  const DefaultFloatMode mode;
  write_slices(Stacking(inputs, axis, common, out));
}

}  // namespace openaclnn::cpu
