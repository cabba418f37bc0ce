// The Stack step: each input moves into its slice of the output.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <list>
#include <vector>

#include "core/measure.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/move.h"
#include "cpu/engine/nest.h"
#include "cpu/steps/run.h"

namespace openaclnn::cpu {
namespace {

// Slices that lie closer than this share cache lines, or leave pieces too short to prefetch. They
// are written together, a little of each at a time.
constexpr int64_t kCloseSlices = 512;
// Longer pieces are as fast a slice at a time.
constexpr int64_t kWovenPiece = 2048;

class Stacker {
 public:
  Stacker(std::span<const View> inputs, const View& out, const StackStep& step)
      : inputs_(inputs),
        out_(out),
        common_(step.common),
        slice_stride_(inputs.size() > 1 ? out.axes()[step.axis].stride : 0) {
    size_t rank = 0;
    for (size_t i = 0; i < out.rank; ++i) {
      if (i != step.axis) slice_axes_[rank++] = out.axes()[i];
    }
    first_slice_ = make_view(out.data, out.dtype, {slice_axes_.data(), rank}, out.offset);
    for (const View& input : inputs) {
      traffic_ += traffic_of(input, out);
      widest_ = std::max<int64_t>(widest_, input.size);
      strided_ |= !input.contiguous;
    }
  }

  void run() const {
    const Pass pass(traffic_);
    if (can_weave(pass)) return weave_all(pass);
    const bool close = std::abs(slice_stride_) * out_.size < kCloseSlices;
    if (inputs_.size() > 1 && close && !first_slice_.contiguous) return move_together(pass);
    if (pass.is_parallel(traffic_)) {
      return pass.split_list(
          inputs_.size(), [&](size_t k) { return traffic_of(inputs_[k], out_); },
          [&](size_t k, Share share) { move_slice(k, pass, share); });
    }
    for (size_t k = 0; k < inputs_.size(); ++k) move_slice(k, pass, {});
  }

 private:
  Transform transform_for(const View& input, const Pass& pass) const {
    return Transform::cast(pass.kernels, input.dtype, common_, out_.dtype);
  }

  void move_slice(size_t k, const Pass& pass, Share share) const {
    View slice = first_slice_;  // Moving needs only its offset to be right, not its byte range.
    slice.offset += static_cast<int64_t>(k) * slice_stride_;
    move(inputs_[k], slice, transform_for(inputs_[k], pass), pass, share);
  }

  void move_together(Pass pass) const {
    pass.stream = false;
    pass.tile_bytes /= 4;
    const int64_t rounds = std::max<int64_t>(first_slice_.bytes() / pass.tile_bytes, 1);
    pass.split(traffic_, [&](Share share) {
      for (int64_t round = share.first_of(rounds), end = share.end_of(rounds); round < end;
           ++round) {
        for (size_t k = 0; k < inputs_.size(); ++k) move_slice(k, pass, {round, round + 1, rounds});
      }
    });
  }

  // Whether the output is a transposition of the inputs, in short pieces.
  bool can_weave(const Pass& pass) const {
    if (inputs_.size() < 2 || !out_.contiguous) return false;
    const int64_t widest_piece = slice_stride_ * widest_;
    return widest_piece <= std::min(kWovenPiece, pass.tile_bytes) &&
           (!strided_ || std::ranges::all_of(inputs_, [](const View& input) {
             return input.contiguous || MergedAxes(input).get().size() == 1;
           }));
  }

  // Some of an input's elements, adjacent and of the output's type: where they are, or in `buffer`.
  const std::byte* prepare(const View& input, int64_t first, int64_t count, const Pass& pass,
                           std::byte* buffer) const {
    if (input.contiguous && input.dtype == common_ && common_ == out_.dtype)
      return input.first() + first * input.size;
    const int64_t step = input.size * (input.contiguous ? 1 : MergedAxes(input).get()[0].stride);
    const std::byte* start = input.first() + first * step;
    transform_patch(pass.kernels, transform_for(input, pass),
                    row_patch(buffer, start, {count, out_.size, step}, out_.size, false));
    return buffer;
  }

  // In tiles of some pieces from each of a group of inputs.
  void weave_all(const Pass& pass) const {
    constexpr int64_t kMaxGroup = 64;
    const int64_t piece = slice_stride_ * out_.size;
    const int64_t count = std::ssize(inputs_);
    const int64_t pitch = count * piece;
    const int64_t rows = first_slice_.count / slice_stride_;
    const int64_t group_size = std::min({count, kMaxGroup, pass.tile_bytes / piece});
    const int64_t groups = (count + group_size - 1) / group_size;
    // Each input's part must fit a tile too, before it is cast.
    const int64_t bytes_per_row = std::max(group_size * piece, slice_stride_ * widest_);
    const auto tile_rows = static_cast<int64_t>(
        std::bit_floor(static_cast<uint64_t>(pass.tile_bytes / bytes_per_row)));

    pass.split(traffic_, [&](Share share) {
      alignas(kCacheLine) std::byte buffer[kMaxTileBytes];
      std::array<const std::byte*, kMaxGroup> sources;
      const int64_t tiles = (rows + tile_rows - 1) / tile_rows * groups;
      for (int64_t tile = share.first_of(tiles), end = share.end_of(tiles); tile < end; ++tile) {
        const int64_t i = tile / groups * tile_rows;
        const int64_t k = tile % groups * group_size;
        const int64_t length = std::min(tile_rows, rows - i);
        const std::span group(sources.data(), static_cast<size_t>(std::min(group_size, count - k)));
        for (size_t j = 0; j < group.size(); ++j) {
          group[j] = prepare(inputs_[static_cast<size_t>(k) + j], i * slice_stride_,
                             length * slice_stride_, pass,
                             buffer + static_cast<int64_t>(j) * tile_rows * piece);
        }
        weave(pass.kernels, {out_.first() + i * pitch + k * piece,
                             pitch,
                             group,
                             length,
                             piece,
                             pass.stream,
                             {tile_rows * pitch, tile_rows * piece}});
      }
    });
  }

  std::span<const View> inputs_;
  const View& out_;
  DType common_;
  int64_t slice_stride_;
  int64_t traffic_ = 0;
  int64_t widest_ = out_.size;  // Of the elements on either side.
  bool strided_ = false;  // Whether any input is.
  std::array<Axis, kMaxRank> slice_axes_;
  View first_slice_;
};

}  // namespace

Status run(const Plan& plan, const StackStep& step) {
  std::span<const View> inputs = plan[step.from];
  const View& out = plan[step.to][0];
  if (out.empty()) return kOk;

  const auto overlaps = [&](const View& input) { return input.range().meets(out.range()); };
  std::vector<View> safe_inputs;
  std::list<Scratch> copies;
  if (std::ranges::any_of(inputs, overlaps)) {
    for (const View& input : inputs) {
      safe_inputs.push_back(
          overlaps(input) ? copies.emplace_back(input.count, input.size).hold(input) : input);
    }
    inputs = safe_inputs;
  }
  const DefaultFloatMode mode;
  Stacker(inputs, out, step).run();
  return kOk;
}

}  // namespace openaclnn::cpu
