// Goes through the members of a call: at once where their order cannot matter, and else in turn.
#include "cpu/map/map.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "core/half.h"
#include "core/overlap.h"
#include "cpu/engine/float_mode.h"
#include "cpu/engine/move.h"
#include "cpu/engine/scratch.h"
#include "cpu/kernels/arithmetic.h"
#include "cpu/map/member.h"

namespace openaclnn::cpu {
namespace {

// A scalar, in the type that the kernel computes in.
using Constant = std::array<std::byte, 8>;

// Whether the kernel for a 16-bit float can take all operands as they are. With any other type
// among them, all are widened before the kernel, and rounded only once.
bool suits_halves(const MapKernel& kernel, DType half, std::span<const MapInput> inputs,
                  const View& out) {
  for (uint32_t masks = kernel.bool_operands; const MapInput& input : inputs) {
    masks >>= 1;
    if (masks % 2 == 0 && !input.tensors.empty() && input.tensors[0].dtype != half) return false;
  }
  return out.dtype == half;
}

Mapping choose_kernel(const MapMaths& maths, DType result, std::span<const MapInput> inputs,
                      const View& out) {
  Stored stored = result == ACL_BOOL ? Stored::b8 : stored_for(result);
  const MapKernel* kernel = &maths.kernel(stored);
  const auto widen_to = [&](Stored wider) { kernel = &maths.kernel(stored = wider); };
  if ((stored == Stored::f16 || stored == Stored::bf16) &&
      (kernel->apply == nullptr || !suits_halves(*kernel, result, inputs, out))) {
    widen_to(Stored::f32);
  }
  if (stored == Stored::b8 && kernel->apply == nullptr) widen_to(Stored::i32);
  if (stored == Stored::i32 && kernel->apply == nullptr) widen_to(Stored::i64);

  const DType dtype = dtype_of(stored);
  // Arithmetic does not round its inputs to a 16-bit float, but a comparison does.
  const bool is_predicate = kernel->bool_operands % 2 != 0;
  const bool stays_wide = is_float(result) && !is_predicate;
  return {*kernel, dtype, size_of(dtype), stays_wide ? dtype : result, inputs.size()};
}

float float_of(const Mapping& mapping, const Scalar& scalar) {
  const float value = scalar.to_float();
  // For NaN, see MapRow.
  if (std::isnan(value)) return BFloat16::from(value).to_float();
  if (!mapping.is_bool(0) || mapping.result == ACL_FLOAT) return value;
  return mapping.result == ACL_BF16 ? BFloat16::from(value).to_float()
                                    : Float16::from(value).to_float();
}

int64_t integer_of(const Mapping& mapping, const Scalar& scalar) {
  if (mapping.result == ACL_BOOL) return scalar.to_double() != 0 ? 1 : 0;
  const int64_t value = scalar.type_class() == TypeClass::floating
                            ? cast<int64_t>(scalar.to_double())
                            : scalar.to_int64();
  return Scalar(&value, mapping.result).to_int64();
}

Constant constant_of(const Mapping& mapping, const Scalar& scalar) {
  Constant constant{};
  if (mapping.stored == ACL_DOUBLE) {
    store(scalar.to_double(), constant.data());
  } else if (is_float(mapping.stored)) {
    store(float_of(mapping, scalar), constant.data());
  } else {
    // The lower bytes of an INT64 are the narrower integer that it wraps to.
    static_assert(std::endian::native == std::endian::little);
    store(integer_of(mapping, scalar), constant.data());
  }
  return constant;
}

class Call {
 public:
  Call(const Mapping& mapping, std::span<const MapInput> inputs, Views outputs)
      : mapping_(mapping), inputs_(inputs), outputs_(outputs), bytes_per_element_(outputs[0].size) {
    casts_ = mapping.needs_cast(0, outputs[0].dtype);
    for (size_t k = 0; k < inputs.size(); ++k) {
      const auto [tensors, scalars] = inputs[k];
      if (tensors.empty()) {
        constants_[k] = constant_of(mapping, scalars[0]);
        continue;
      }
      lists_[list_count_++] = tensors;
      casts_ |= mapping.needs_cast(k + 1, tensors[0].dtype);
      bytes_per_element_ += tensors[0].size;
    }
  }

  void run() const {
    int64_t traffic = 0;
    bool needs_copies = false;
    for (size_t i = 0; i < outputs_.size(); ++i) {
      traffic = std::min(traffic + traffic_of(i), kMostTraffic);
      for (const Views list : lists())
        needs_copies |= overlap_of(list[i], outputs_[i]) == Overlap::partial;
    }
    const Pass pass(traffic < thresholds().streaming_traffic ? traffic : footprint());
    const Pass cached = pass.without_streaming();
    if (needs_copies) return run_with_copies(cached);

    if (pass.is_worth_splitting_list(outputs_.size(), traffic) &&
        !find_conflict(outputs_, lists())) {
      return pass.split_list(
          outputs_.size(), [this](size_t i) { return traffic_of(i); },
          [&](size_t i, Share share) {
            run_share(i, nullptr, pass.stream && is_in_place(i) ? cached : pass, share);
          });
    }
    for (size_t i = 0; i < outputs_.size(); ++i) {
      // A new Pass for each, since making it fences what earlier members streamed.
      pass.stream&& is_in_place(i) ? run_member(i, nullptr, pass.without_streaming())
                                   : run_member(i, nullptr, pass);
    }
  }

 private:
  // Sums of these cannot overflow, and no memory holds as much.
  static constexpr int64_t kMostTraffic = int64_t{1} << 55;

  std::span<const Views> lists() const { return {lists_.data(), list_count_}; }

  int64_t traffic_of(size_t i) const {
    return std::min(outputs_[i].count, kMostTraffic / 128) * bytes_per_element_;
  }

  // What the caches would have to hold: the traffic, less what a broadcast reads again.
  [[gnu::noinline]] int64_t footprint() const {
    int64_t bytes = 0;
    const auto add = [&](const View& view) {
      bytes += std::min(bytes_read_from(view), kMostTraffic - bytes);
    };
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (outputs_[i].empty()) continue;
      add(outputs_[i]);
      for (const Views list : lists()) add(list[i]);
    }
    return bytes;
  }

  // Its lines are then in the cache already, and streaming would only evict them.
  bool is_in_place(size_t i) const {
    return std::ranges::any_of(
        lists(), [&](Views list) { return overlap_of(list[i], outputs_[i]) != Overlap::none; });
  }

  // `copies`, if given, stand in for the member's tensors.
  [[gnu::always_inline]] void run_share(size_t i, const View* copies, const Pass& pass,
                                        Share share) const {
    const View& out = outputs_[i];
    if (out.empty()) return;
    const auto [first, end] = share.of_row(out.count);
    Member member;
    std::array<Constant, kMaxMapInputs> own_constants;
    member.out = &out;
    bool is_one_row = !casts_ && out.contiguous;
    for (size_t k = 0; k < inputs_.size(); ++k) {
      const auto [tensors, scalars] = inputs_[k];
      const View* tensor = tensors.empty() ? nullptr : copies != nullptr ? copies++ : &tensors[i];
      member.tensors[k] = tensor;
      if (tensor != nullptr) {
        is_one_row &= tensor->contiguous && tensor->count == out.count;
        member.row.inputs[k] = tensor->first() + (is_one_row ? first * tensor->size : 0);
      } else if (scalars.size() > 1) {
        member.row.inputs[k] = (own_constants[k] = constant_of(mapping_, scalars[i])).data();
      } else {
        member.row.inputs[k] = constants_[k].data();
      }
    }
    if (!is_one_row) return map_tiles(mapping_, member, pass, share);
    member.row.out = out.first() + first * out.size;
    member.row.count = end - first;
    member.row.stream = pass.stream;
    map_row(mapping_, member, member.row);
  }

  void run_member(size_t i, const View* copies, const Pass& pass) const {
    pass.split(traffic_of(i),
               [this, i, copies, &pass](Share share) { run_share(i, copies, pass, share); });
  }

  [[gnu::noinline]] void run_with_copies(const Pass& pass) const {
    const auto needs_copy = [this](Views list, size_t i) {
      return overlap_of(list[i], outputs_[i]) == Overlap::partial;
    };
    std::vector<Scratch> scratches;
    scratches.reserve(list_count_);
    for (const Views list : lists()) {
      int64_t largest = 0;
      for (size_t i = 0; i < list.size(); ++i) {
        if (needs_copy(list, i)) largest = std::max(largest, Scratch::count_for(list[i]));
      }
      scratches.emplace_back(largest, list[0].size);
    }
    for (size_t i = 0; i < outputs_.size(); ++i) {
      std::array<View, kMaxMapInputs> copies;
      for (size_t k = 0; k < list_count_; ++k)
        copies[k] = needs_copy(lists_[k], i) ? scratches[k].hold(lists_[k][i]) : lists_[k][i];
      run_member(i, copies.data(), pass);
    }
  }

  const Mapping mapping_;
  const std::span<const MapInput> inputs_;
  const Views outputs_;
  std::array<Views, kMaxMapInputs> lists_;  // The inputs that are tensors.
  size_t list_count_ = 0;
  std::array<Constant, kMaxMapInputs> constants_;
  int64_t bytes_per_element_;
  bool casts_;
};

}  // namespace

void map(const MapMaths& maths, DType result, std::span<const MapInput> inputs, Views outputs) {
  if (outputs.empty()) return;
  const DefaultFloatMode mode;
  Call(choose_kernel(maths, result, inputs, outputs[0]), inputs, outputs).run();
}

}  // namespace openaclnn::cpu
