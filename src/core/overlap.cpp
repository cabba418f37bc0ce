#include "core/overlap.h"

#include <algorithm>
#include <vector>

namespace openaclnn {
namespace {

struct Access {
  ByteRange range;
  const View* view;
  bool writes;
};

std::optional<Conflict> find_conflict(std::span<Access> accesses) {
  std::ranges::sort(accesses, {}, [](const Access& access) { return access.range.begin; });
  // Of the ranges that start earlier, only the one that ends last can matter.
  const Access* furthest = nullptr;
  const Access* furthest_write = nullptr;
  for (const Access& access : accesses) {
    const Access* rival = access.writes ? furthest : furthest_write;
    if (rival != nullptr && rival->range.meets(access.range)) {
      return access.writes ? Conflict{access.view, rival->view}
                           : Conflict{rival->view, access.view};
    }
    if (furthest == nullptr || access.range.end > furthest->range.end) furthest = &access;
    if (access.writes) furthest_write = &access;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Conflict> find_conflict(Views outputs, std::span<const Views> paired,
                                      std::span<const Views> unpaired) {
  std::vector<Access> accesses;
  accesses.reserve((1 + paired.size()) * outputs.size());
  const auto add = [&](const View& view, bool writes) {
    if (!view.empty()) accesses.push_back({view.range(), &view, writes});
  };
  for (size_t i = 0; i < outputs.size(); ++i) {
    add(outputs[i], true);
    for (const Views inputs : paired) {
      if (overlap_of(inputs[i], outputs[i]) != Overlap::in_place) add(inputs[i], false);
    }
  }
  for (const Views inputs : unpaired) {
    for (const View& input : inputs) add(input, false);
  }
  return find_conflict(accesses);
}

}  // namespace openaclnn
