// What moving views between the host and a device takes, in either direction.
#pragma once

#include <span>
#include <vector>

#include "core/view.h"

namespace openaclnn {

// Points a view at a copy of the bytes from its first element to its last.
void move_to(View& view, std::byte* lowest_byte);

// Views that must move as one piece, to share bytes afterwards as they did before.
struct Group {
  ByteRange range;
  std::span<View*> members;
};

// It reorders the views, of which none is empty.
std::vector<Group> group_by_overlap(std::span<View*> views);

}  // namespace openaclnn
