#include "ops/indexing/selection.h"

#include <array>
#include <bit>

#include "core/broadcast.h"
#include "cpu/dense/assign.h"
#include "cpu/dense/parallel.h"
#include "cpu/engine/nest.h"
#include "cpu/map/map.h"
#include "cpu/maths/generated/arithmetic.h"
#include "ops/creation/element.h"

namespace openaclnn {
namespace {

// The axes of `positions` take the place of the `indexed` ones of `tensor`.
Selection replace_axes(const View& tensor, uint32_t indexed, const View& positions, int64_t pitch) {
  std::array<Axis, kMaxRank> of_base{};
  std::array<Axis, kMaxRank> of_positions{};
  size_t rank = 0;
  const auto add = [&](int64_t extent, int64_t base_stride, int64_t position_stride) {
    of_base[rank] = {extent, base_stride};
    of_positions[rank++] = {extent, position_stride};
  };
  const size_t place = place_of_index_axes(indexed);
  for (size_t i = 0; i <= tensor.rank; ++i) {
    if (i == place) {
      for (const Axis& axis : positions.axes()) add(axis.extent, 0, axis.stride);
    }
    if (i < tensor.rank && (indexed >> i & 1) == 0)
      add(tensor.axes()[i].extent, tensor.axes()[i].stride, 0);
  }
  return {Subview(tensor).as_strided({of_base.data(), rank}),
          Subview(positions).as_strided({of_positions.data(), rank}), pitch};
}

Selection at_distances(const View& tensor, uint32_t indexed, cpu::Temporary distances) {
  Selection selection = replace_axes(tensor, indexed, distances, 1);
  selection.own_positions.emplace(std::move(distances));
  return selection;
}

}  // namespace

Selection Selection::along(const View& tensor, size_t axis, const Positions& index) {
  return replace_axes(tensor, uint32_t{1} << axis, index.view(), tensor.axes()[axis].stride);
}

Selection Selection::elementwise(const View& tensor, size_t axis, const Positions& index) {
  std::array<Axis, kMaxRank> axes{};
  for (size_t i = 0; i < tensor.rank; ++i)
    axes[i] = {index.view().axes()[i].extent, i == axis ? 0 : tensor.axes()[i].stride};
  return {Subview(tensor).as_strided({axes.data(), tensor.rank}), index.view(),
          tensor.axes()[axis].stride};
}

Selection Selection::flat(const View& tensor, const Positions& index) {
  const uint32_t all_axes = (uint32_t{1} << tensor.rank) - 1;
  const cpu::MergedAxes merged(tensor);
  if (merged.get().size() == 1)
    return replace_axes(tensor, all_axes, index.view(), merged.get()[0].stride);

  cpu::Temporary distances(ACL_INT64, Extents(index.view()));
  cpu::assign(index.view(), distances);
  auto* const values = distances.elements<int64_t>();
  cpu::Parallel(distances.count, 64).run([&](int64_t first, int64_t end, std::byte*) {
    for (int64_t i = first; i < end; ++i) {
      int64_t rest = std::exchange(values[i], 0);
      for (const Axis& axis : merged.get()) {
        values[i] += rest % axis.extent * axis.stride;
        rest /= axis.extent;
      }
    }
  });
  return at_distances(tensor, all_axes, std::move(distances));
}

Selection Selection::advanced(const View& tensor, std::span<const AxisIndex> indices) {
  if (indices.size() == 1) return along(tensor, indices[0].axis, indices[0].positions);
  Broadcast common;
  for (const AxisIndex& index : indices) common.include(index.positions.view());

  cpu::Temporary distances(ACL_INT64, Extents(common.axes()));
  cpu::fill_with_zeros(distances);
  uint32_t indexed = 0;
  for (const auto& [axis, positions] : indices) {
    const Scalar stride = whole_number(tensor.axes()[axis].stride);
    cpu::map(cpu::kAddScaledTTS, ACL_INT64, {distances, positions.view(), stride}, distances);
    indexed |= uint32_t{1} << axis;
  }
  return at_distances(tensor, indexed, std::move(distances));
}

Extents shape_along(const View& tensor, size_t axis, const Extents& index) {
  const Extents whole(tensor);
  Extents shape = whole.slice(0, axis);
  shape.append(index);
  shape.append(whole.slice(axis + 1, whole.size()));
  return shape;
}

size_t place_of_index_axes(uint32_t indexed) {
  if (indexed == 0) return 0;
  const int first = std::countr_zero(indexed);
  return std::has_single_bit((indexed >> first) + 1) ? static_cast<size_t>(first) : 0;
}

}  // namespace openaclnn
