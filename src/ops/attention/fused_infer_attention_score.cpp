#include "cpu/dense/dense.h"
#include "ops/attention/heads.h"
#include "ops/generated/attention.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

using FusedAttention = FusedInferAttentionScoreV2;

HeadLayout::Given fused_heads_of(const FusedAttention& op) {
  return {op.input_layout, "numHeads", op.num_heads, op.query, op.key, op.value};
}

Status require_plain_attention(const FusedAttention& op) {
  for (const Operand& operand :
       {op.atten_mask, op.deq_scale1, op.quant_scale1, op.deq_scale2, op.quant_scale2,
        op.quant_offset2, op.antiquant_scale, op.antiquant_offset, op.block_table,
        op.query_padding_size, op.kv_padding_size, op.key_antiquant_scale, op.key_antiquant_offset,
        op.value_antiquant_scale, op.value_antiquant_offset, op.key_shared_prefix,
        op.value_shared_prefix}) {
    TRY(require_absent(operand));
  }
  if (!op.actual_seq_lengths.empty()) return unimplemented("actualSeqLengths is given");
  if (!op.actual_seq_lengths_kv.empty()) return unimplemented("actualSeqLengthsKv is given");
  if (!op.actual_shared_prefix_len.empty()) return unimplemented("actualSharedPrefixLen is given");
  if (op.softmax_lse_flag) return unimplemented("softmaxLseFlag is true");
  for (const auto& [name, number] : {std::pair{"sparseMode", op.sparse_mode},
                                     {"blockSize", op.block_size},
                                     {"antiquantMode", op.antiquant_mode},
                                     {"keyAntiquantMode", op.key_antiquant_mode},
                                     {"valueAntiquantMode", op.value_antiquant_mode}}) {
    if (number != 0) return unimplemented("{} is {}, and not 0", name, number);
  }
  return kOk;
}

}  // namespace

Status FusedInferAttentionScoreV2::check() const {
  for (const Operands& list : {key, value}) {
    if (list.empty()) return invalid("{} has no members, but needs one", list.name());
    if (list.size() > 1)
      return unimplemented("{} has {} members, and not 1", list.name(), list.size());
  }
  TRY(require_plain_attention(*this));
  TRY(HeadLayout::check(plan, fused_heads_of(*this)));
  TRY(require_between({"innerPrecise"}, inner_precise, 0, 3));
  const HeadLayout layout(fused_heads_of(*this));
  if ((num_key_value_heads == 0 ? num_heads : num_key_value_heads) != layout.key_heads()) {
    return invalid("numKeyValueHeads is {}, but key has {} heads", num_key_value_heads,
                   layout.key_heads());
  }
  TRY(require_supported_dtype(plan, pse_shift));
  TRY(require_rank_between(pse_shift, 4, 4));
  TRY(require_broadcastable_to(pse_shift, layout.by_query(layout.keys())));
  return require_result(query->dtype, layout.result_shape(), attention_out);
}

Status FusedInferAttentionScoreV2::run() const {
  if (attention_out->empty()) return kOk;
  const HeadLayout layout(fused_heads_of(*this));
  cpu::Attention attention = layout.attention(scale_value);
  if (pse_shift) attention.mask = Subview(*pse_shift).expand(layout.by_query(layout.keys()));
  const cpu::DenseOutput out(plan, attention_out);
  cpu::attend(attention, layout.like_query(out.view().reshape(layout.result_shape())), nullptr);
  out.finish();
  return kOk;
}

}  // namespace openaclnn
