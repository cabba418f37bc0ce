#include "core/overlap.h"

#include <algorithm>

namespace openaclnn {

std::optional<Conflict> find_conflict(std::span<ViewAccess> accesses) {
  std::ranges::sort(accesses, {}, [](const ViewAccess& access) { return access.range.begin; });
  // Of the ranges that start earlier, only the one that ends last can matter.
  const ViewAccess* furthest = nullptr;
  const ViewAccess* furthest_write = nullptr;
  for (const ViewAccess& access : accesses) {
    const ViewAccess* rival = access.writes ? furthest : furthest_write;
    if (rival != nullptr && rival->range.meets(access.range)) {
      return access.writes ? Conflict{access.view, rival->view}
                           : Conflict{rival->view, access.view};
    }
    if (furthest == nullptr || access.range.end > furthest->range.end) furthest = &access;
    if (access.writes) furthest_write = &access;
  }
  return std::nullopt;
}

}  // namespace openaclnn
