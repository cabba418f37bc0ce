// Stack: each input moves into its slice of the output.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <list>
#include <vector>

#include "core/measure.h"
#include "core/overlap.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/move.h"
#include "cpu/engine/nest.h"
#include "cpu/engine/scratch.h"
#include "cpu/pieces.h"
#include "cpu/steps/steps.h"

namespace openaclnn::cpu {
namespace {

// No input overlaps the output, which is not empty.
struct Stacking {
  Stacking(std::span<const View> tensors, size_t axis, DType common_dtype, const View& output)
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
      is_plain &= input.contiguous && input.dtype == out.dtype;
    }
  }
  Stacking(const Stacking&) = delete;

  Transform transform_for(const View& input, const Pass& pass) const {
    return Transform::cast(pass.kernels, input.dtype, common, out.dtype);
  }

  std::span<const View> inputs;
  const View& out;
  DType common;
  int64_t slice_stride;  // In elements; 0 for a single input.
  int64_t traffic = 0;
  int64_t widest = out.size;  // Of the elements on either side.
  bool is_plain = true;  // Whether every input is contiguous, and needs no cast.
  std::array<Axis, kMaxRank> slice_axes;
  View first_slice;
};

void stack_by_slices(const Stacking& stacking, const Pass& pass) {
  const std::span inputs = stacking.inputs;
  const auto move_slice = [&](size_t k, Share share) {
    // Moving needs only its offset to be right, not its byte range.
    View slice = stacking.first_slice;
    slice.offset += static_cast<int64_t>(k) * stacking.slice_stride;
    move(inputs[k], slice, stacking.transform_for(inputs[k], pass), pass, share);
  };
  // Threads that took a slice each would write to the same cache lines if the slices interleave.
  const bool interleaved =
      !stacking.first_slice.contiguous &&
      std::abs(stacking.slice_stride) * stacking.out.size <= kPage / std::ssize(inputs);
  if (pass.is_parallel(stacking.traffic) && !interleaved) {
    return pass.split_list(
        inputs.size(), [&](size_t k) { return weight_of(inputs[k], stacking.first_slice); },
        move_slice);
  }
  pass.split(stacking.traffic, [&](Share share) {
    for (size_t k = 0; k < inputs.size(); ++k) move_slice(k, share);
  });
}

// Whether the output is a transposition of the inputs, whose elements are short pieces of them.
bool can_weave(const Stacking& stacking, const Pass& pass) {
  constexpr int64_t kLongestPiece = 2048;  // Longer ones are as fast a slice at a time.
  const auto is_one_row = [](const View& input) {
    return input.contiguous || MergedAxes(input).get().size() == 1;
  };
  return stacking.inputs.size() > 1 && stacking.out.contiguous &&
         stacking.slice_stride * stacking.widest <= std::min(kLongestPiece, pass.tile_bytes) &&
         (stacking.is_plain || std::ranges::all_of(stacking.inputs, is_one_row));
}

// Some of an input's elements, adjacent and of the output's type: where they are, or in `buffer`.
const std::byte* read(const Stacking& stacking, const View& input, int64_t first, int64_t count,
                      const Pass& pass, std::byte* buffer) {
  if (input.contiguous && input.dtype == stacking.common && stacking.common == stacking.out.dtype)
    return input.first() + first * input.size;
  const int64_t step = input.size * (input.contiguous ? 1 : MergedAxes(input).get()[0].stride);
  const std::byte* start = input.first() + first * step;
  transform_patch(
      pass.kernels, stacking.transform_for(input, pass),
      row_patch(buffer, start, {count, stacking.out.size, step}, stacking.out.size, false));
  return buffer;
}

// A tile has some pieces from each of a group of inputs.
void stack_by_weaving(const Stacking& stacking, const Pass& pass) {
  constexpr int64_t kMaxGroup = 64;
  const int64_t stride = stacking.slice_stride;
  const int64_t piece = stride * stacking.out.size;
  const int64_t count = std::ssize(stacking.inputs);
  const int64_t pitch = count * piece;
  const int64_t rows = stacking.first_slice.count / stride;
  const int64_t group_size =
      std::clamp<int64_t>(pass.tile_bytes / piece, 1, std::min(count, kMaxGroup));
  const int64_t groups = divide_up(count, group_size);
  // Each input's part must fit a tile too, before it is cast.
  const int64_t bytes_per_row = std::max(group_size * piece, stride * stacking.widest);
  const bool in_order = stacking.is_plain && count <= 4 && is_lane_size(piece);
  const int64_t tile_bytes = in_order ? pass.large_tile_bytes(rows * pitch) : pass.tile_bytes;
  const auto fitting = static_cast<uint64_t>(tile_bytes / bytes_per_row);
  const int64_t tile_rows = std::max<int64_t>(static_cast<int64_t>(std::bit_floor(fitting)), 1);
  const int64_t tiles = divide_up(rows, tile_rows) * groups;

  pass.split(stacking.traffic, [&](Share share) {
    const TileBuffer buffer(kMaxTileBytes);
    std::array<const std::byte*, kMaxGroup> sources;
    for (int64_t tile = share.first_of(tiles), end = share.end_of(tiles); tile < end; ++tile) {
      const int64_t i = tile / groups * tile_rows;
      const int64_t k = tile % groups * group_size;
      const int64_t length = std::min(tile_rows, rows - i);
      const std::span group(sources.data(), static_cast<size_t>(std::min(group_size, count - k)));
      for (size_t j = 0; j < group.size(); ++j) {
        const View& input = stacking.inputs[static_cast<size_t>(k) + j];
        group[j] = stacking.is_plain
                       ? input.first() + i * piece
                       : read(stacking, input, i * stride, length * stride, pass,
                              buffer.data() + static_cast<int64_t>(j) * tile_rows * piece);
      }
      std::byte* const dst = stacking.out.first() + i * pitch + k * piece;
      const Offsets next{tile_rows * pitch, tile_rows * piece};
      weave(pass.kernels, {dst, pitch, group, length, piece, pass.stream, next});
    }
  });
}

}  // namespace

void stack(std::span<const View> inputs, size_t axis, DType common, const View& out) {
  if (out.empty()) return;

  const auto overlaps = [&](const View& input) { return overlap_of(input, out) != Overlap::none; };
  std::vector<View> safe_inputs;
  std::list<Scratch> copies;
  if (std::ranges::any_of(inputs, overlaps)) {
    for (const View& input : inputs)
      safe_inputs.push_back(overlaps(input) ? copies.emplace_back(input).hold(input) : input);
    inputs = safe_inputs;
  }
  const DefaultFloatMode mode;
  const Stacking stacking(inputs, axis, common, out);
  const Pass pass(stacking.traffic);
  can_weave(stacking, pass) ? stack_by_weaving(stacking, pass) : stack_by_slices(stacking, pass);
}

}  // namespace openaclnn::cpu
