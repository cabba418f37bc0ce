// The rules for queries, keys and values that the operators of attention share.
#pragma once

#include <string_view>

#include "core/plan.h"
#include "cpu/attention/attention.h"

namespace openaclnn {

// Where a layout, such as "BSND", keeps batch, heads (N), sequence and width (D). H is N times D.
class HeadLayout {
 public:
  struct Given {
    std::string_view name;
    const char* heads_name;
    int64_t heads;
    Operands query, key, value;  // One of each.
  };

  static Status check(const Plan& plan, const Given& given);

  // The rest is for what check() has accepted.
  explicit HeadLayout(const Given& given);

  // With no mask, band or dropout.
  cpu::Attention attention(double scale) const;
  // [batch, heads, queries, last]
  Extents by_query(int64_t last) const;
  int64_t keys() const { return key_.axes()[2].extent; }
  int64_t key_heads() const { return key_.axes()[1].extent; }
  // In the caller's layout.
  Extents result_shape() const;

  // As [batch, heads, sequence, width], for views in the caller's layout.
  Subview like_query(const View& view) const { return arranged(name_, view, heads()); }
  Subview like_key(const View& view) const { return arranged(name_, view, key_heads()); }

 private:
  static Subview arranged(std::string_view name, const View& view, int64_t heads);
  int64_t heads() const { return query_.axes()[1].extent; }

  std::string_view name_;
  Extents query_shape_;
  Subview query_, key_, value_;
};

}  // namespace openaclnn
