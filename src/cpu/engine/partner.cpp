#include "cpu/engine/partner.h"

#include <algorithm>
#include <cstdlib>

#include "cpu/kernels/crowding.h"

namespace openaclnn::cpu {
namespace {

// In elements. Scalar kernels are no faster than a table once they run, so they need more.
constexpr int64_t kWorthAVectorKernel = 64;
constexpr int64_t kWorthAScalarKernel = 256;
// Rows that are gathered with vectors lose little without the loop that shares their lines.
constexpr int64_t kWorthSharingLines = 256;
// Any other way would read the lines of crowded columns from afar, for each of their elements.
constexpr int64_t kWorthReadingOnce = 48;
// A table keeps the lines that two short loops share, where the longest loop would evict them.
constexpr int64_t kWorthATableInOrder = 32;

bool evicts_itself(const Loop& loop) { return loop.src_step != 0 && is_crowding(loop.src_step); }

}  // namespace

Partner choose_partner(std::span<const Loop> loops, const Extents& tile,
                       const Transform& transform) {
  const int64_t size = transform.src_size();
  const Loop row = loops[0];
  const bool is_dense = row.dst_step == transform.dst_size();
  const bool is_gathered =
      is_dense && row.src_step > size && row.src_step <= 4 * size && tile[0] * size > 16;

  const size_t nearest = next_in_source(loops, 0);
  const bool shares_lines =
      nearest > 0 && nearest < loops.size() && std::abs(loops[nearest].src_step) < kCacheLine;
  const size_t best = shares_lines ? nearest : 1;
  const auto longest = static_cast<size_t>(
      std::max_element(tile.data() + 1, tile.data() + loops.size()) - tile.data());
  const int64_t elements = tile[0] * tile[best];
  if (loops[best].src_step == size) {
    if (size >= 4 && evicts_itself(row) && tile[best] * size >= 16 && elements >= kWorthReadingOnce)
      return {best, false};
    if (elements >= kWorthATableInOrder && elements < kWorthAVectorKernel &&
        tile[longest] >= kMoreThanASetHolds && evicts_itself(loops[longest]))
      return {best, true};
  }
  const size_t partner =
      elements < (is_gathered ? kWorthSharingLines : kWorthAVectorKernel) ? longest : best;

  const bool has_columns =
      loops[partner].src_step == size && std::max(tile[0], tile[partner]) * size >= kCacheLine;
  const bool takes_vectors = is_gathered || (is_dense && (row.src_step == size || has_columns));
  return {partner,
          tile[0] * tile[partner] < (takes_vectors ? kWorthAVectorKernel : kWorthAScalarKernel)};
}

}  // namespace openaclnn::cpu
