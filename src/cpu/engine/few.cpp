#include "cpu/engine/few.h"

#include "cpu/engine/thresholds.h"
#include "cpu/engine/tile_buffer.h"

namespace openaclnn::cpu {
namespace {

// Calls `visit(address, position)` for each element in row-major order, and returns the position
// after the last. There is at least one axis.
template <class T, class Visit>
int64_t visit_each(std::byte* first, std::span<const Axis> axes, int64_t position, Visit visit) {
  // The stride of an axis with one element may be too large to scale first.
  const auto offset = [](Axis axis, int64_t i) { return i * axis.stride * int64_t{sizeof(T)}; };
  if (axes.size() > 2) {
    for (int64_t i = 0; i < axes[0].extent; ++i)
      position = visit_each<T>(first + offset(axes[0], i), axes.subspan(1), position, visit);
    return position;
  }
  const Axis rows = axes.size() == 2 ? axes[0] : Axis{1, 0};
  const Axis row = axes.back();
  for (int64_t r = 0; r < rows.extent; ++r) {
    for (int64_t i = 0; i < row.extent; ++i)
      visit(first + offset(rows, r) + offset(row, i), position++);
  }
  return position;
}

void pack(const View& from, std::byte* to) {
  with_size(from.size, [&]<class T>(T) {
    visit_each<T>(from.first(), from.axes(), 0,
                  [to](const std::byte* element, int64_t i) { store(load<T>(element), to, i); });
  });
}

void unpack(const std::byte* from, const View& to) {
  with_size(to.size, [&]<class T>(T) {
    visit_each<T>(to.first(), to.axes(), 0,
                  [from](std::byte* element, int64_t i) { store(load<T>(from, i), element); });
  });
}

void move_packed(const View& from, const View& to, const Transform& transform) {
  const TileBuffer buffer(from.count * (from.size + to.size));
  const std::byte* packed = from.contiguous ? from.first() : buffer.data();
  if (!from.contiguous) pack(from, buffer.data());
  if (!transform.is_copy()) {
    std::byte* const result = to.contiguous ? to.first() : buffer.data() + from.bytes();
    transform.apply(result, packed, from.count, /*stream=*/false);
    packed = result;
  }
  if (!to.contiguous) unpack(packed, to);
}

}  // namespace

bool try_move_few(const View& from, const View& to, const Transform& transform) {
  if (from.count != to.count || from.count > thresholds().few_elements) return false;
  transform.is_copy() && to.contiguous ? pack(from, to.first()) : move_packed(from, to, transform);
  return true;
}

bool try_clear_few(const View& view) {
  if (view.contiguous || view.count > thresholds().few_elements) return false;
  with_size(view.size, [&]<class T>(T zero) {
    visit_each<T>(view.first(), view.axes(), 0,
                  [zero](std::byte* element, int64_t) { store(zero, element); });
  });
  return true;
}

}  // namespace openaclnn::cpu
