#include "cpu/engine/move.h"

#include <algorithm>

#include "cpu/engine/few.h"
#include "cpu/engine/nest.h"
#include "cpu/engine/tiles.h"

namespace openaclnn::cpu {
namespace {

// For shapes with no loop nest in common: each run ends where a row of either side does.
void move_by_runs(const View& from, const View& to, const Transform& transform, const Pass& pass,
                  Share share) {
  const int64_t longest = kMaxTileBytes / std::max(from.size, to.size);
  int64_t position = share.first_of(from.count);
  Cursor in(from, position);
  Cursor out(to, position);
  for (const int64_t end = share.end_of(from.count); position < end;) {
    const int64_t count = std::min({in.run(), out.run(), end - position, longest});
    transform_patch(pass.kernels, transform,
                    row_patch(out.address(), in.address(), {count, out.step(), in.step()}, to.size,
                              pass.stream));
    in.advance(count);
    out.advance(count);
    position += count;
  }
}

}  // namespace

int64_t bytes_read_from(const View& from) {
  int64_t count = 1;
  for (const Axis& axis : from.axes()) count *= axis.stride != 0 ? axis.extent : 1;
  return std::min(count, (from.end_byte - from.lowest_byte) / from.size) * from.size;
}

void move_strided(const View& from, const View& to, const Transform& transform, const Pass& pass,
                  Share share) {
  if (share.is_whole() && try_move_few(from, to, transform)) return;
  Nest nest(to.first(), from.first());
  if (!nest.pair_up(from, to)) return move_by_runs(from, to, transform, pass, share);
  run_nest(nest, transform, pass, share);
}

void move_strided(const View& from, const View& to, const Transform& transform, const Pass& pass) {
  if (try_move_few(from, to, transform)) return;
  Nest nest(to.first(), from.first());
  if (!nest.pair_up(from, to)) {
    return pass.split(traffic_of(from, to),
                      [&](Share share) { move_by_runs(from, to, transform, pass, share); });
  }
  run_nest(nest, transform, pass);
}

}  // namespace openaclnn::cpu
