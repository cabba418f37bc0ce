// Takes a call's host arrays to the device, and its results back.
#pragma once

#include <forward_list>

#include "backend/staging.h"
#include "core/subview.h"
#include "run/call.h"

namespace openaclnn::runner {

class Staging {
 public:
  explicit Staging(const Session* session) : session_(session) {}
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  // Points the views at copies. Outputs go up too, since a call may write only a part of one.
  Status upload(Call& call);
  // Copies back the elements of the outputs, and not their gaps, which another thread may be using.
  Status download();

  // nullptr if the call has no host array.
  Memory* memory() const { return memory_.get(); }
  bool has_outputs() const { return !outputs_.empty(); }

 private:
  // A group of views as it lies on the device.
  struct Piece {
    ByteRange host;
    size_t position;  // In `memory_`.
    size_t size;
    bool is_packed;  // One view, of which only the elements have moved, into row-major order.
    bool is_direct;  // Every byte is an element of each of its outputs.
  };
  struct Output {
    View host;
    const View* device;
    size_t piece;
  };

  Status upload(const Piece& piece, std::span<View* const> views);
  Status download(const Piece& piece, std::span<const Output> outputs);

  const Session* session_;
  std::shared_ptr<Memory> memory_;
  std::vector<Piece> pieces_;
  std::vector<Output> outputs_;  // In the order of their pieces.
  std::forward_list<Subview> packed_views_;
  std::unique_ptr<std::byte[]> scratch_;  // For a piece that is not copied directly.
};

}  // namespace openaclnn::runner
