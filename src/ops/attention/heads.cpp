#include "ops/attention/heads.h"

#include "core/extents.h"
#include "ops/rules.h"

namespace openaclnn {
namespace {

int64_t last_extent(const View& view) { return view.axes().back().extent; }

Status require_split(const Operands& operand, int64_t parts, const char* what) {
  if (last_extent(operand[0]) % parts == 0) return kOk;
  return invalid("{} has shape {}, but its last extent must be a multiple of the {}, {}",
                 operand.name(), Shape{operand[0].axes()}, what, parts);
}

// In layouts of rank 3 the heads of the keys follow from the width of a query's head.
Status require_whole_heads(const HeadLayout::Given& given) {
  TRY(require_split(given.query, given.heads, "number of heads"));
  const int64_t width = last_extent(given.query[0]) / given.heads;
  TRY(require_split(given.key, width, "width of a head"));
  return require_split(given.value, last_extent(given.key[0]) / width, "number of key heads");
}

}  // namespace

Status HeadLayout::check(const Plan& plan, const Given& given) {
  const std::string_view name = given.name;
  if (name == "TND" || name == "NTD" || name == "BNSD_BSND")
    return unimplemented("inputLayout is \"{}\"", name);
  if (name != "BNSD" && name != "BSND" && name != "BSH" && name != "SBH")
    return invalid("inputLayout is \"{}\", but must be BNSD, BSND, BSH or SBH", name);
  if (given.heads < 1)
    return invalid("{} is {}, but must be positive", given.heads_name, given.heads);
  const auto rank = static_cast<int>(name.size());
  for (const Operands& operand : {given.query, given.key, given.value}) {
    TRY(require_supported_dtype(plan, operand));
    TRY(require_rank_between({operand}, rank, rank));
    if (last_extent(operand[0]) == 0) return unimplemented("{} has width 0", operand.name());
  }
  if (rank == 3) TRY(require_whole_heads(given));

  const HeadLayout layout(given);
  const Extents query(layout.query_), key(layout.key_), value(layout.value_);
  if (query[1] != given.heads)
    return invalid("{} is {}, but query has {} heads", given.heads_name, given.heads, query[1]);
  if (key[0] != query[0] || key[3] != query[3] || key[1] == 0 || query[1] % key[1] != 0) {
    return invalid(
        "as batch, heads, sequence and width, key is {} and query is {}, but they need the same "
        "batch and width, and key's heads must divide query's",
        key, query);
  }
  if (value.slice(0, 3) != key.slice(0, 3)) {
    return invalid(
        "as batch, heads, sequence and width, value is {} and key is {}, but only their widths may "
        "differ",
        value, key);
  }
  return kOk;
}

HeadLayout::HeadLayout(const Given& given)
    : name_(given.name),
      query_shape_(given.query[0]),
      query_(arranged(name_, given.query[0], given.heads)),
      key_(arranged(name_, given.key[0], last_extent(given.key[0]) / last_extent(query_))),
      value_(arranged(name_, given.value[0], key_heads())) {}

Subview HeadLayout::arranged(std::string_view name, const View& view, int64_t heads) {
  Subview result = view;
  if (name == "BNSD") return result;
  if (name == "SBH") result = result.transpose(0, 1);
  if (view.rank == 3) result = result.unflatten(2, heads, last_extent(view) / heads);
  return result.transpose(1, 2);
}

cpu::Attention HeadLayout::attention(double scale) const {
  return {query_, key_, value_, static_cast<float>(scale)};
}

Extents HeadLayout::by_query(int64_t last) const {
  Extents shape(query_);
  shape[3] = last;
  return shape;
}

Extents HeadLayout::result_shape() const {
  Extents shape = query_shape_;
  shape[shape.size() - 1] =
      saturating_product(std::array{shape.size() == 3 ? heads() : 1, last_extent(value_)});
  return shape;
}

}  // namespace openaclnn
