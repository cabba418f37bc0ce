// FlashAttentionScore and its gradient, whose inputs have the same names.
#include <algorithm>
#include <cmath>

#include "cpu/dense/dense.h"
#include "cpu/pieces.h"
#include "ops/attention/heads.h"
#include "ops/generated/attention.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

enum SparseMode : int64_t {
  kMaskAndBand,
  kMaskAlone,
  kCausalFromStart,
  kCausalFromEnd,
  kBandFromEnd
};
constexpr int64_t kLastSparseMode = 8;
// From kCausalFromStart on, the mask is a triangle of this side, whatever the sequences are.
constexpr int64_t kTriangleSide = 2048;
constexpr int64_t kCopies = cpu::SoftmaxStatistics::kCopies;

template <class Operator>
HeadLayout::Given heads_of(const Operator& op) {
  return {op.input_layout, "headNum", op.head_num, op.query, op.key, op.value};
}

// A client may pass an empty tensor for none.
bool is_given(const Operand& operand) { return operand && !operand->empty(); }

Status check_mask(const Operand& mask, int64_t mode, const Extents& scores) {
  TRY(require_between({"sparseMode"}, mode, 0, kLastSparseMode));
  if (mode > kBandFromEnd) return unimplemented("sparseMode is {}", mode);
  if (!is_given(mask))
    return mode <= kMaskAlone ? kOk : unimplemented("sparseMode is {} without an attenMask", mode);
  TRY(require_dtype(mask, {ACL_BOOL, ACL_UINT8}));
  if (mask->rank != 2 && mask->rank != 4)
    return invalid("attenMask has rank {}, but needs 2 or 4", mask->rank);
  if (mode <= kMaskAlone) return require_broadcastable_to(mask, scores);
  const Extents shape(*mask), triangle = {kTriangleSide, kTriangleSide};
  if (shape == triangle) return kOk;
  return unimplemented("sparseMode is {} with an attenMask of shape {}, and not {}", mode, shape,
                       triangle);
}

Status check_dropout(const Operand& bits, double keep_prob, const Extents& scores) {
  if (std::isnan(keep_prob) || keep_prob < 0 || keep_prob > 1)
    return invalid("keepProb is {}, but must be from 0 to 1", keep_prob);
  if (!is_given(bits) && keep_prob == 1) return kOk;
  const int64_t needed = cpu::divide_up(scores.count(), 8), given = bits ? bits->count : 0;
  if (given < needed) {
    return invalid("dropMask has {} bytes, but needs {}: a bit for each score of {}", given, needed,
                   scores);
  }
  return require_dtype(bits, {ACL_UINT8});
}

template <class Operator>
Status check_attention_inputs(const Operator& op) {
  TRY(HeadLayout::check(op.plan, heads_of(op)));
  TRY(require_absent(op.pse));
  TRY(require_absent(op.padding_mask));
  if (!op.prefix.empty()) return unimplemented("prefix is given");
  TRY(require_between({"innerPrecise"}, op.inner_precise, 0, 3));
  const HeadLayout layout(heads_of(op));
  const Extents scores = layout.by_query(layout.keys());
  TRY(check_mask(op.atten_mask, op.sparse_mode, scores));
  return check_dropout(op.drop_mask, op.keep_prob, scores);
}

// `kept` is dropMask, as adjacent bytes.
template <class Operator>
cpu::Attention attention_of(const Operator& op, const HeadLayout& layout,
                            std::optional<cpu::DenseInput>& kept) {
  cpu::Attention attention = layout.attention(op.scale_value);
  if (is_given(op.drop_mask)) {
    attention.kept = kept.emplace(*op.drop_mask, ACL_UINT8).elements();
    attention.kept_factor = op.keep_prob > 0 ? static_cast<float>(1 / op.keep_prob) : 0;
  }
  if (!is_given(op.atten_mask)) return attention;

  const int64_t mode = op.sparse_mode;
  if (mode <= kMaskAlone) {
    attention.mask = Subview(*op.atten_mask).expand(layout.by_query(layout.keys()));
    attention.mask->dtype = ACL_BOOL;
  }
  const auto limited = [](int64_t tokens) {
    return std::clamp(tokens, -cpu::Attention::kUnlimited, cpu::Attention::kUnlimited);
  };
  const int64_t shift = mode >= kCausalFromEnd ? attention.keys() - attention.queries() : 0;
  if (mode == kCausalFromStart || mode == kCausalFromEnd) {
    attention.after = shift;
  } else if (mode != kMaskAlone) {
    attention.before = limited(op.pre_tokens) - shift;
    attention.after = limited(op.next_tokens) + shift;
  }
  return attention;
}

}  // namespace

Status FlashAttentionScore::check() const {
  TRY(check_attention_inputs(*this));
  TRY(require_absent(softmax_out));
  const HeadLayout layout(heads_of(*this));
  for (const Operand& statistic : {softmax_max, softmax_sum}) {
    TRY(require_dtype(statistic, {ACL_FLOAT}));
    TRY(require_result(ACL_FLOAT, layout.by_query(kCopies), statistic));
  }
  return require_result(query->dtype, layout.result_shape(), attention_out);
}

Status FlashAttentionScore::run() const {
  if (attention_out->empty()) return kOk;
  const HeadLayout layout(heads_of(*this));
  std::optional<cpu::DenseInput> kept;
  const cpu::Attention attention = attention_of(*this, layout, kept);
  const cpu::DenseOutput out(plan, attention_out);
  const cpu::DenseOutput largest(plan, softmax_max, ACL_FLOAT), sums(plan, softmax_sum, ACL_FLOAT);
  const cpu::SoftmaxStatistics statistics = {largest.elements<float>(), sums.elements<float>()};
  cpu::attend(attention, layout.like_query(out.view().reshape(layout.result_shape())), &statistics);
  for (const cpu::DenseOutput* each : {&out, &largest, &sums}) each->finish();
  return kOk;
}

Status FlashAttentionScoreGrad::check() const {
  TRY(check_attention_inputs(*this));
  TRY(require_absent(softmax_in));
  TRY(require_absent(dpse));
  const HeadLayout layout(heads_of(*this));
  for (const Operand& statistic : {softmax_max, softmax_sum}) {
    TRY(require_dtype(statistic, {ACL_FLOAT}));
    TRY(require_shape(statistic, layout.by_query(kCopies)));
  }
  for (const Operand& result : {dy, attention_in}) {
    TRY(require_supported_dtype(plan, result));
    TRY(require_shape(result, layout.result_shape()));
  }
  TRY(require_result(query->dtype, Extents(*query), dq));
  TRY(require_result(key->dtype, Extents(*key), dk));
  return require_result(value->dtype, Extents(*value), dv);
}

Status FlashAttentionScoreGrad::run() const {
  if (dq->empty() && dk->empty()) return kOk;
  const HeadLayout layout(heads_of(*this));
  std::optional<cpu::DenseInput> kept;
  const cpu::Attention attention = attention_of(*this, layout, kept);
  const cpu::DenseInput largest(softmax_max, ACL_FLOAT), sums(softmax_sum, ACL_FLOAT);
  const cpu::DenseOutput of_query(plan, dq), of_key(plan, dk), of_value(plan, dv);
  cpu::attend_backward(attention, layout.like_query(*attention_in), layout.like_query(*dy),
                       {largest.elements<float>(), sums.elements<float>()},
                       {layout.like_query(of_query.view().reshape(Extents(*query))),
                        layout.like_key(of_key.view().reshape(Extents(*key))),
                        layout.like_key(of_value.view().reshape(Extents(*value)))});
  for (const cpu::DenseOutput* each : {&of_query, &of_key, &of_value}) each->finish();
  return kOk;
}

}  // namespace openaclnn
