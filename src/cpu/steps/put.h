// The operands of a Put step, and the ways to apply its updates.
#pragma once

#include <optional>

#include "cpu/engine/locator.h"
#include "cpu/engine/reader.h"
#include "cpu/kernels/scatter.h"
#include "cpu/steps/indices.h"

namespace openaclnn::cpu {

enum class Spread : uint8_t {
  ordinary,
  few_places,  // Updates jump about, but among lines that fit the first-level cache.
  scattered,  // Most jump to a page that none has used lately.
};

struct Put {
  // In elements, from the target's lowest to its highest.
  int64_t span() const { return (target.end_byte - target.lowest_byte) / target.size; }

  // Bounds on the distances of these positions. A distance counts from the target's lowest element.
  Bounds distances_of(Bounds positions) const;

  // Applies updates whose indices are distances. False if it met one outside the span.
  bool scatter(const Updates& updates, Distance distance) const {
    return find_scatter(target.dtype, accumulate, updates.indices.size, distance)(
        target.data + target.lowest_byte, span(), updates);
  }

  View target;
  View index;
  View values;
  bool accumulate;
  Spread spread = Spread::ordinary;
};

// Reads updates in order, with distances for positions.
class UpdateReader {
 public:
  UpdateReader(const Put& put, int64_t position)
      : indices_(put.index, position), values_(put.values, position), put_(put) {
    if (!put.target.contiguous) locator_.emplace(put.target);
  }

  // At most kBatch.
  Updates next(int64_t count) {
    Indices indices{indices_.next(count), put_.index.size};
    if (locator_) indices = locator_->locate(current_kernels(), indices, count, buffer_);
    return {indices, values_.next(count), put_.values.size, count};
  }

 private:
  alignas(kCacheLine) std::byte buffer_[kBatch * 8];
  Reader<8> indices_;
  Reader<16> values_;
  const Put& put_;
  std::optional<Locator> locator_;
};

// For so few updates that planning them would take longer. False, with nothing written, for more,
// for operands that are strided or overlap, and for an invalid index.
bool try_few_updates(const Put& put);

// One pass over the indices instead of two: they are checked while a copy of the target is updated.
// False, with nothing written, if the target is too large for that or an index is invalid.
bool try_through_copy(const Put& put);

// For the others, the indices are valid and no input overlaps the target.

Spread sample_spread(const Put& put, const IndexSurvey& survey);

// For scattered updates. False, with nothing written, if the target is small or memory is short.
bool try_by_buckets(const Put& put, const IndexSurvey& survey);

// Each thread owns a part of the target, and picks its updates out of all of them.
void put_by_owners(const Put& put, const IndexSurvey& survey);

}  // namespace openaclnn::cpu
