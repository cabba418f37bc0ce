#include "strict/portability.h"

#include <bit>
#include <cstdlib>
#include <set>
#include <string_view>
#include <vector>

#include "backend/layouts.h"
#include "core/lazy.h"
#include "core/locks.h"
#include "core/overlap.h"
#include "strict/access_index.h"
#include "strict/findings.h"

namespace openaclnn::strict {
namespace {

template <class... Args>
void works_only_here(const Plan& plan, const char* function, std::string_view pattern,
                     Args... args) {
  Text text;
  text.format("this works only here, and may not on {}: ", plan.chip->name);
  text.format(pattern, args...);
  report_finding(function, text.view());
}

bool is(const Plan& plan, std::string_view name) { return plan.op().name == name; }

// Clients pass an input as the output of many operators. The pages allow it only for pairs of
// lists.
bool is_in_place(const Plan& plan, const Operands& inputs, const View& input) {
  const bool is_paired = inputs.parameter->is_list() && plan.output().parameter->is_list();
  if (plan.op().page != nullptr && !is_paired) return false;
  return std::ranges::any_of(plan.parameters(), [&](const Parameter& parameter) {
    const Operands outputs = plan.operands(parameter);
    const size_t member = is_paired ? static_cast<size_t>(&input - inputs.data()) : 0;
    return parameter.is_written() && member < outputs.size() &&
           overlap_of(input, outputs[member]) == Overlap::in_place;
  });
}

void report_overlap(const Plan& plan) {
  std::vector<Access> outputs;
  outputs.reserve(plan.views().size());
  AccessIndex written;
  for (const bool writes : {true, false}) {
    for (const Parameter& parameter : plan.parameters()) {
      if (parameter.is_written() != writes) continue;
      const Operands operands = plan.operands(parameter);
      for (const View& view : operands) {
        if (view.empty() || (!writes && is_in_place(plan, operands, view))) continue;
        const Access access{Footprint::of(view), writes, operands.label(view)};
        if (const Access* output = written.find(access.footprint))
          return works_only_here(plan, plan.op().name, "{} overlaps {}", access.label,
                                 output->label);
        if (writes) written.insert(outputs.emplace_back(access));
      }
    }
  }
}

// Such as a transposed matrix of 4-bit elements, or some of its columns of even length.
bool is_in_whole_bytes(const View& view) {
  bool has_pairs = false;
  for (const Axis& axis : view.axes()) {
    if (axis.extent == 1 || axis.stride % 2 == 0) continue;
    if (has_pairs || axis.stride != 1 || axis.extent % 2 != 0) return false;
    has_pairs = true;
  }
  return has_pairs && view.offset % 2 == 0;
}

// Only a write can harm the other half.
void report_half_bytes(const Plan& plan) {
  for (const Parameter& parameter : plan.parameters()) {
    if (!parameter.is_written()) continue;
    for (const View& view : plan.operands(parameter)) {
      if (splits_a_byte(view) && !is_in_whole_bytes(view))
        works_only_here(plan, plan.op().name, "{} covers half a byte", plan.label(view));
    }
  }
}

// What the vendor's cache of plans tells calls apart by.
uint64_t signature_of(const Plan& plan) {
  auto hash = reinterpret_cast<uint64_t>(&plan.op());
  const auto add = [&](auto number) {
    hash = (std::rotl(hash, 27) ^ static_cast<uint64_t>(number)) * handle_table::kGoldenRatio;
  };
  for (const Parameter& parameter : plan.parameters())
    add(parameter.kind == Kind::integer ? static_cast<uint64_t>(parameter.value.integer)
                                        : parameter.count);
  for (const View& view : plan.views()) {
    for (const int64_t number : {int64_t{view.dtype}, int64_t{view.rank}, view.offset}) add(number);
    for (const Axis& axis : view.axes()) {
      add(axis.extent);
      add(axis.stride);
    }
  }
  return hash;
}

// Which other operators the cache holds is not known.
bool is_cached_by_vendor(const Plan& plan) {
  return plan.op().page != nullptr && !is(plan, "aclnnForeachSubScalar");
}

std::set<uint64_t>& launched_signatures() { return lazy<std::set<uint64_t>>(); }

bool was_launched(const Plan& plan) {
  const std::scoped_lock lock(locks.strict);
  return launched_signatures().contains(signature_of(plan));
}

}  // namespace

void report_unportable_launch(const Plan& plan) {
  const char* const name = plan.op().name;
  report_overlap(plan);
  for (const View& view : plan.views()) {
    if (runs_backwards(view))
      works_only_here(plan, name, "{} has a negative stride", plan.label(view));
  }
  report_half_bytes(plan);
  if (plan.op().page == nullptr) return;
  constexpr size_t kLongestList = 256;
  if (plan.op().page->max_members != 0 && plan[0].size() > kLongestList)
    works_only_here(plan, name, "x has {} tensors, which is over {}", plan[0].size(), kLongestList);
  if (is(plan, "aclnnInplacePut") && plan[0][0].dtype == ACL_BF16 && plan.number<bool>(3))
    works_only_here(plan, name, "it accumulates BF16");

  constexpr size_t kMostSignatures = 100'000;
  const std::scoped_lock lock(locks.strict);
  if (is_cached_by_vendor(plan) && launched_signatures().size() < kMostSignatures)
    launched_signatures().insert(signature_of(plan));
}

void report_unportable_repeat(const Plan& plan) {
  const auto report = [&](const char* reason) {
    works_only_here(plan, "aclSetAclOpExecutorRepeatable", "it repeats a call of {} {}",
                    plan.op().name, reason);
  };
  if (plan.op().sets_shape) {
    report("whose shape depends on the data");
  } else if (is_cached_by_vendor(plan)) {
    if (std::getenv("DISABLE_L2_CACHE") == nullptr && was_launched(plan))
      report("like one that has run, which the vendor would find in its cache");
  } else if (plan.op().page != nullptr &&
             !std::ranges::all_of(plan.views(), [](const View& view) { return view.contiguous; })) {
    report("on tensors that are not contiguous");
  }
}

}  // namespace openaclnn::strict
