#include "npu/staging.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "backend/staging.h"
#include "core/allocation.h"

namespace openaclnn::npu {
namespace {

// A copy keeps its address modulo this, and so the alignment of every type.
constexpr size_t kAlignment = 16;

using Runs = std::array<Axis, kMaxRank + 1>;

// The bytes of a view as few axes, counted from its lowest byte. The first is a contiguous run.
std::span<const Axis> runs_of(const View& view, Runs& runs) {
  const int64_t span = view.end_byte - view.lowest_byte;
  const auto whole_span = [&] { return std::span(&(runs[0] = {span, 1}), 1); };
  if (view.size == 0) return whole_span();

  size_t axes = 0;
  runs[axes++] = {view.size, 1};
  for (const Axis& axis : view.axes()) {
    if (axis.extent > 1) runs[axes++] = {axis.extent, std::abs(axis.stride) * view.size};
  }
  std::ranges::sort(std::span(runs).subspan(1, axes - 1), {}, &Axis::stride);
  size_t merged = 1;
  for (const Axis axis : std::span(runs).subspan(1, axes - 1)) {
    Axis& last = runs[merged - 1];
    if (axis.stride % last.stride == 0 && axis.stride / last.stride <= last.extent) {
      last.extent += axis.stride / last.stride * (axis.extent - 1);
    } else {
      runs[merged++] = axis;
    }
  }
  const std::span result(runs.data(), merged);
  // Elements that coincide in an irregular way could take far longer than their whole span.
  double bytes = 1;
  for (const Axis& axis : result) bytes *= static_cast<double>(axis.extent);
  if (bytes > static_cast<double>(span)) return whole_span();
  // One call covers the second axis, so that should be the longest.
  std::ranges::sort(result.subspan(1), std::greater{}, &Axis::extent);
  return result;
}

Status upload_runs(const Vendor& vendor, std::byte* device, const std::byte* host,
                   std::span<const Axis> runs) {
  const int64_t width = runs.front().extent;
  if (runs.size() == 1) {
    return CALL_VENDOR(vendor, aclrtMemcpy, device, width, host, width, ACL_MEMCPY_HOST_TO_DEVICE);
  }
  const auto [rows, pitch] = runs.back();
  const bool in_2d =
      runs.size() == 2 && width <= kMaxCopyWidth && vendor.api.aclrtMemcpy2d != nullptr;
  for (int64_t row = 0; row < rows; row += in_2d ? kMaxCopyHeight : 1) {
    std::byte* const to = device + row * pitch;
    const std::byte* const from = host + row * pitch;
    TRY(in_2d ? CALL_VENDOR(vendor, aclrtMemcpy2d, to, pitch, from, pitch, width,
                            std::min(kMaxCopyHeight, rows - row), ACL_MEMCPY_HOST_TO_DEVICE)
              : upload_runs(vendor, to, from, runs.first(runs.size() - 1)));
  }
  return kOk;
}

}  // namespace

Status Staging::download(const Vendor& vendor, aclrtStream stream, std::span<View> views) {
  // A fault of earlier work is reported only once, so it must not end here.
  TRY(CALL_VENDOR(vendor, aclrtSynchronizeStream, stream));

  std::vector<View*> staged;
  for (View& view : views) {
    if (!view.empty()) staged.push_back(&view);
  }
  for (const auto& [shared, members] : group_by_overlap(staged)) {
    const size_t size = shared.end - shared.begin;
    std::byte* const copy =
        buffers_.emplace_back(allocate_array<std::byte>(size + kAlignment)).get() +
        shared.begin % kAlignment;
    TRY(CALL_VENDOR(vendor, aclrtMemcpy, copy, size, reinterpret_cast<const void*>(shared.begin),
                    size, ACL_MEMCPY_DEVICE_TO_HOST));
    for (View* view : members) move_to(*view, copy + (view->range().begin - shared.begin));
  }
  return kOk;
}

Status upload(const Vendor& vendor, const View& on_host, const View& on_device) {
  if (on_device.empty()) return kOk;
  Runs runs;
  return upload_runs(vendor, on_device.data + on_device.lowest_byte, on_host.data,
                     runs_of(on_device, runs));
}

}  // namespace openaclnn::npu
