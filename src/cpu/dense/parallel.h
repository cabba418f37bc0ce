// A loop over independent items, on as many threads as it is worth.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/function_ref.h"

namespace openaclnn::cpu {

class Parallel {
 public:
  // Does the items from `first` up to `end`, and does not throw. How the items are grouped varies,
  // so no result may depend on it. `scratch` is the thread's own, and starts at a cache line.
  using Body = FunctionRef<void(int64_t first, int64_t end, std::byte* scratch)>;

  // `item_cost` is the bytes that a copy moves in the time of one item: about 4 for each flop of
  // plain code. Throws std::bad_alloc, so it comes before the first write.
  Parallel(int64_t items, int64_t item_cost, int64_t scratch_bytes = 0);

  // It cannot fail, and may be called again.
  void run(Body body) const;

 private:
  int64_t items_;
  int64_t cost_;
  int64_t threads_;
  int64_t scratch_pitch_;
  std::unique_ptr<std::byte[]> scratch_;
};

}  // namespace openaclnn::cpu
