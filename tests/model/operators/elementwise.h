// The rules of the foreach and pointwise families that making and checking a call both need.
#pragma once

#include "model/behaviour.h"

namespace model::elementwise {

inline bool has_lists(const Call& call) { return call.op->family == "foreach"; }

// Whether it holds elements to compute with, and not numbers or only results.
inline bool is_source(const Parameter& p) {
  return p.is_input() && p.holds_tensors() &&
         (p.use == Use::none || p.use == Use::divisor || p.use == Use::condition);
}

inline bool is_number(const Parameter& p) { return p.is_input() && !is_source(p); }

size_t first_source(const Call& call);
size_t destination(const Call& call);

// For a call in which every source has a tensor, of a supported type.
aclDataType promoted_dtype(const Call& call);
aclDataType result_dtype(const Call& call);
bool can_compute_in(const Operator& op, aclDataType promoted);

// The shape of a member's result, if its sources agree on one.
std::optional<Dims> result_shape(const Call& call, size_t member);

bool is_in_range(const Number& number, Use use, aclDataType promoted);

void choose(Generator& g);

}  // namespace model::elementwise
