// Kernels take whole steps. This gives them the ends of a row.
#include <cstring>

#include "cpu/map/member.h"

namespace openaclnn::cpu {
namespace {

void advance(const Mapping& mapping, const Member& member, MapRow& row, int64_t count) {
  row.out += count * mapping.size_at(0);
  row.count -= count;
  for (size_t i = 0; i < mapping.arity; ++i) {
    if (member.tensors[i] != nullptr) row.inputs[i] += count * mapping.size_at(i + 1);
  }
}

// At most kMaxStepBytes, by way of buffers. They take the same code as the rest of the row, so a
// result does not depend on where threads divide it.
[[gnu::noinline]] void map_few(const Mapping& mapping, const Member& member, const MapRow& row,
                               int64_t count) {
  alignas(kCacheLine) std::byte buffers[kMaxMapInputs + 1][kMaxStepBytes];
  const auto bytes = [&](size_t k) { return static_cast<size_t>(count * mapping.size_at(k)); };
  MapRow padded{buffers[kMaxMapInputs], row.inputs,
                (count + mapping.kernel.step - 1) & -mapping.kernel.step, false};
  for (size_t i = 0; i < mapping.arity; ++i) {
    if (member.tensors[i] == nullptr) continue;
    std::memset(buffers[i], 0, kMaxStepBytes);
    padded.inputs[i] =
        static_cast<std::byte*>(std::memcpy(buffers[i], row.inputs[i], bytes(i + 1)));
  }
  mapping.kernel.apply(padded);
  std::memcpy(row.out, padded.out, bytes(0));
}

}  // namespace

void map_row(const Mapping& mapping, const Member& member, MapRow& row) {
  // A longer row gains more from stores that do not straddle cache lines than its head costs.
  constexpr int64_t kWorthAligning = 2048;
  int64_t step = mapping.kernel.step;
  if (row.count * mapping.size < kWorthAligning || mapping.is_bool(0)) {
    row.stream = false;
  } else if (const int64_t head = gap_to(row.out, kCacheLine) / mapping.size; head > 0) {
    map_few(mapping, member, row, head);
    advance(mapping, member, row, head);
  }
  // A cache line that gets both kinds of store is many times slower.
  if (row.stream) step = std::max(step, kCacheLine / mapping.size);

  const int64_t count = row.count;
  const int64_t whole = row.count &= -step;
  mapping.kernel.apply(row);
  if (whole == count) return;
  advance(mapping, member, row, whole);
  map_few(mapping, member, row, count - whole);
}

}  // namespace openaclnn::cpu
