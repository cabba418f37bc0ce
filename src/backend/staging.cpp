#include "backend/staging.h"

#include <algorithm>

namespace openaclnn {

void move_to(View& view, std::byte* lowest_byte) {
  view.data = lowest_byte;
  view.offset -= view.size != 0 ? view.lowest_byte / view.size : view.lowest_byte * 2;
  view.end_byte -= view.lowest_byte;
  view.lowest_byte = 0;
}

std::vector<Group> group_by_overlap(std::span<View*> views) {
  std::ranges::sort(views, {}, [](const View* view) { return view->range().begin; });
  std::vector<Group> groups;
  for (auto first = views.begin(), last = first; first != views.end(); first = last) {
    // Ranges that only touch stay apart: they may lie in different blocks.
    ByteRange shared = (*first)->range();
    for (; last != views.end() && (*last)->range().meets(shared); ++last)
      shared.end = std::max(shared.end, (*last)->range().end);
    groups.push_back({shared, {first, last}});
  }
  return groups;
}

}  // namespace openaclnn
