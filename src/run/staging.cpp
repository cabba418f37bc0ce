#include "run/staging.h"

#include <algorithm>

#include "backend/addresses.h"
#include "backend/layouts.h"
#include "core/allocation.h"
#include "cpu/dense/assign.h"
#include "cpu/engine/tile_buffer.h"
#include "cpu/steps/steps.h"
#include "ops/movement/moves.h"
#include "run/device.h"

namespace openaclnn::runner {
namespace {

constexpr size_t kPieceAlignment = 64;

bool fills(const View& view, ByteRange range) {
  if (view.size == 0)
    return view.contiguous && view.range().begin == range.begin && view.range().end == range.end;
  return !view.may_coincide && static_cast<size_t>(view.bytes()) == range.end - range.begin;
}

bool is_copyable(const View& view) { return view.size != 0 && !view.may_coincide; }

// Gaps would waste room, and a device may get a negative stride wrong.
bool is_worth_packing(const View& view) {
  return is_copyable(view) && (!fills(view, view.range()) || runs_backwards(view));
}

// The vendor may accept an output that could not be copied back.
Status require_returnable(const Call& call, const View& view) {
  const Operator& op = call.op();
  if (op.only_clears || is_copyable(op.output_may_coincide ? unexpanded(view) : Subview(view)))
    return kOk;
  return view.size == 0 ? bad_type("{} has dtype {}, which this operator does not write",
                                   call.label(view), view.dtype)
                        : refuse_coinciding(call.label(view), view);
}

// The first byte of a group need not be aligned for the types of its later views.
size_t skew_of(const Group& group) {
  const View* widest = std::ranges::max(group.members, {}, &View::alignment);
  return group.range.begin % widest->alignment;
}

}  // namespace

Staging::~Staging() {
  if (memory_) memory_->abandon();
}

Status Staging::upload(Call& call) {
  std::vector<View*> views;
  std::vector<const View*> written;  // Sorted, as they come.
  call.for_each_array([&](View& view, const Declaration& parameter, const Memory* memory) {
    if (memory != nullptr) return;
    views.push_back(&view);
    if (parameter.is_written()) written.push_back(&view);
  });
  if (views.empty()) return kOk;
  for (const View* view : written) TRY(require_returnable(call, *view));

  const std::vector<Group> groups = group_by_overlap(views);
  size_t total = 0;
  size_t scratch = 0;
  for (const Group& group : groups) {
    const View& first = *group.members.front();
    Piece piece{group.range, total + skew_of(group), group.range.end - group.range.begin, false,
                true};
    for (const View* view : group.members) {
      const bool writes = std::ranges::binary_search(written, view);
      if (writes) outputs_.push_back({*view, view, pieces_.size()});
      if (writes && !fills(*view, group.range)) piece.is_direct = false;
    }
    // Where the launch sets a shape, the operator's rules must see the output's own strides.
    const bool keeps_strides = call.op().sets_shape && std::ranges::binary_search(written, &first);
    if (group.members.size() == 1 && is_worth_packing(first) && !keeps_strides)
      piece = {group.range, total, static_cast<size_t>(first.bytes()), true, false};
    total = (piece.position + piece.size + kPieceAlignment - 1) / kPieceAlignment * kPieceAlignment;
    if (!piece.is_direct) scratch = std::max(scratch, piece.size + kPieceAlignment);
    pieces_.push_back(piece);
  }
  // Nothing is left to allocate once the work has run.
  if (scratch > 0) scratch_ = allocate_array<std::byte>(scratch);
  cpu::TileMemory::reserve();
  TRY(Memory::allocate(session_, total, memory_));
  for (size_t i = 0; i < groups.size(); ++i) TRY(upload(pieces_[i], groups[i].members));
  return kOk;
}

Status Staging::upload(const Piece& piece, std::span<View* const> views) {
  std::byte* const target = memory_->data() + piece.position;
  const void* source = reinterpret_cast<const void*>(piece.host.begin);
  if (piece.is_packed) {
    View& view = *views.front();
    const Subview& packed = packed_views_.emplace_front(scratch_.get(), view.dtype, Extents(view));
    cpu::assign(view, packed);
    source = packed.data;
    view = packed;
    view.data = target;
  } else {
    for (View* view : views) move_to(*view, target + (view->range().begin - piece.host.begin));
  }
  return call_runtime(&RuntimeApi::aclrtMemcpy, target, piece.size, source, piece.size,
                      ACL_MEMCPY_HOST_TO_DEVICE);
}

Status Staging::download() {
  for (auto first = outputs_.begin(), last = first; first != outputs_.end(); first = last) {
    while (last != outputs_.end() && last->piece == first->piece) ++last;
    TRY(download(pieces_[first->piece], {first, last}));
  }
  return kOk;
}

Status Staging::download(const Piece& piece, std::span<const Output> outputs) {
  std::byte* const source = memory_->data() + piece.position;
  std::byte* const target = piece.is_direct ? reinterpret_cast<std::byte*>(piece.host.begin)
                                            : scratch_.get() + piece.position % kPieceAlignment;
  TRY(call_runtime(&RuntimeApi::aclrtMemcpy, target, piece.size, source, piece.size,
                   ACL_MEMCPY_DEVICE_TO_HOST));
  if (piece.is_direct) return kOk;
  for (const Output& output : outputs) {
    View fetched = *output.device;
    fetched.data = target + (fetched.data - source);
    if (is_copyable(output.host)) {
      cpu::assign(fetched, output.host);
    } else if (const Subview once = unexpanded(output.host); is_copyable(once)) {
      cpu::assign(unexpanded(fetched), once);
    } else {
      cpu::clear(output.host);  // require_returnable() has let it pass for that.
    }
  }
  return kOk;
}

}  // namespace openaclnn::runner
