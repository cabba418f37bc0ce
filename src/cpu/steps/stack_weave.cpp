#include <algorithm>
#include <bit>

#include "cpu/engine/nest.h"
#include "cpu/engine/patch.h"
#include "cpu/steps/stacking.h"

namespace openaclnn::cpu {
namespace {

// Longer pieces are as fast a slice at a time.
constexpr int64_t kLongestPiece = 2048;
constexpr int64_t kMaxGroup = 64;

bool can_weave(const Stacking& stacking, const Pass& pass) {
  const auto is_one_row = [](const View& input) {
    return input.contiguous || MergedAxes(input).get().size() == 1;
  };
  return stacking.inputs.size() > 1 && stacking.out.contiguous &&
         stacking.slice_stride * stacking.widest <= std::min(kLongestPiece, pass.tile_bytes) &&
         (!stacking.any_strided || std::ranges::all_of(stacking.inputs, is_one_row));
}

// Some of an input's elements, adjacent and of the output's type: where they are, or in `buffer`.
const std::byte* prepare(const Stacking& stacking, const View& input, int64_t first, int64_t count,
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

}  // namespace

// In tiles of some pieces from each of a group of inputs.
bool try_weave(const Stacking& stacking, const Pass& pass) {
  if (!can_weave(stacking, pass)) return false;
  const int64_t stride = stacking.slice_stride;
  const int64_t piece = stride * stacking.out.size;
  const int64_t count = std::ssize(stacking.inputs);
  const int64_t pitch = count * piece;
  const int64_t rows = stacking.first_slice.count / stride;
  const int64_t group_size =
      std::clamp<int64_t>(pass.tile_bytes / piece, 1, std::min(count, kMaxGroup));
  const int64_t groups = (count + group_size - 1) / group_size;
  // Each input's part must fit a tile too, before it is cast.
  const int64_t bytes_per_row = std::max(group_size * piece, stride * stacking.widest);
  const bool direct = !stacking.any_strided && !stacking.any_cast;
  const bool in_order =
      direct && !pass.distant && !pass.stream && (pitch < kCacheLine || !is_lane_size(piece));
  const int64_t tile_bytes = in_order ? pass.large_tile_bytes(rows * pitch) : pass.tile_bytes;
  const auto fitting = static_cast<uint64_t>(tile_bytes / bytes_per_row);
  const int64_t tile_rows = std::max<int64_t>(static_cast<int64_t>(std::bit_floor(fitting)), 1);

  pass.split(stacking.traffic, [&](Share share) {
    alignas(kCacheLine) std::byte buffer[kMaxTileBytes];
    std::array<const std::byte*, kMaxGroup> sources;
    const int64_t tiles = (rows + tile_rows - 1) / tile_rows * groups;
    for (int64_t tile = share.first_of(tiles), end = share.end_of(tiles); tile < end; ++tile) {
      const int64_t i = tile / groups * tile_rows;
      const int64_t k = tile % groups * group_size;
      const int64_t length = std::min(tile_rows, rows - i);
      const std::span group(sources.data(), static_cast<size_t>(std::min(group_size, count - k)));
      for (size_t j = 0; j < group.size(); ++j) {
        const View& input = stacking.inputs[static_cast<size_t>(k) + j];
        group[j] = direct ? input.first() + i * piece
                          : prepare(stacking, input, i * stride, length * stride, pass,
                                    buffer + static_cast<int64_t>(j) * tile_rows * piece);
      }
      weave(pass.kernels, {stacking.out.first() + i * pitch + k * piece,
                           pitch,
                           group,
                           length,
                           piece,
                           pass.stream,
                           {tile_rows * pitch, tile_rows * piece}});
    }
  });
  return true;
}

}  // namespace openaclnn::cpu
