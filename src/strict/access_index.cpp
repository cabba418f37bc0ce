#include "strict/access_index.h"

#include <algorithm>
#include <compare>
#include <tuple>
#include <utility>

#include "core/handles.h"

namespace openaclnn::strict {
namespace {

auto key_of(const Access& access) {
  return std::tuple(access.footprint.range.begin, access.footprint.range.end, access.lane,
                    access.tick, reinterpret_cast<uintptr_t>(&access));
}

uint64_t priority_of(const Access* access) {
  const uint64_t mixed = reinterpret_cast<uintptr_t>(access) * handle_table::kGoldenRatio;
  return (mixed ^ mixed >> 32) * handle_table::kGoldenRatio;
}

Access* summed_up(Access* node) {
  Access::Links& links = node->links;
  links.end = node->footprint.range.end;
  links.rows = links.own_rows;
  links.latest = node->tick;
  links.has_one_lane = true;
  for (const Access* child : {links.left, links.right}) {
    if (child == nullptr) continue;
    links.end = std::max(links.end, child->links.end);
    links.rows = links.rows.joined(child->links.rows);
    links.latest = std::max(links.latest, child->links.latest);
    links.has_one_lane &= child->links.has_one_lane && child->lane == node->lane;
  }
  return node;
}

// Into those below the pivot and those above it.
void split(Access* tree, const Access& pivot, Access*& below, Access*& above) {
  if (tree == nullptr) {
    below = above = nullptr;
  } else if (key_of(*tree) < key_of(pivot)) {
    split(tree->links.right, pivot, tree->links.right, above);
    below = summed_up(tree);
  } else {
    split(tree->links.left, pivot, below, tree->links.left);
    above = summed_up(tree);
  }
}

Access* merged(Access* below, Access* above) {
  if (below == nullptr || above == nullptr) return below != nullptr ? below : above;
  if (priority_of(below) > priority_of(above)) {
    below->links.right = merged(below->links.right, above);
    return summed_up(below);
  }
  above->links.left = merged(below, above->links.left);
  return summed_up(above);
}

Access*& side_for(const Access& access, Access* tree) {
  return key_of(access) < key_of(*tree) ? tree->links.left : tree->links.right;
}

Access* tree_with(Access* tree, Access& access) {
  if (tree == nullptr || priority_of(&access) > priority_of(tree)) {
    split(tree, access, access.links.left, access.links.right);
    return summed_up(&access);
  }
  Access*& side = side_for(access, tree);
  side = tree_with(side, access);
  return summed_up(tree);
}

Access* tree_without(Access* tree, const Access& access) {
  if (tree == &access) return merged(tree->links.left, tree->links.right);
  Access*& side = side_for(access, tree);
  side = tree_without(side, access);
  return summed_up(tree);
}

const Access* find_in(const Access* tree, const Footprint& footprint, AccessIndex::Skips skips) {
  for (; tree != nullptr && tree->links.end > footprint.range.begin; tree = tree->links.right) {
    if (tree->links.has_one_lane && skips(tree->lane, tree->links.latest)) break;
    if (!footprint.may_meet(tree->links.rows, tree->links.end)) break;
    if (const Access* found = find_in(tree->links.left, footprint, skips)) return found;
    if (tree->footprint.range.begin >= footprint.range.end) break;
    if (!skips(tree->lane, tree->tick) && tree->footprint.meets(footprint)) return tree;
  }
  return nullptr;
}

Access* find_covered(Access* tree, const Access& later) {
  const auto key = [&](const Access& access) {
    return std::tuple(access.footprint.range.begin, access.footprint.range.end,
                      later.writes ? 0 : access.lane);
  };
  while (tree != nullptr && key(*tree) != key(later))
    tree = key(later) < key(*tree) ? tree->links.left : tree->links.right;
  if (tree == nullptr || later.footprint.covers(tree->footprint)) return tree;
  Access* const found = find_covered(tree->links.left, later);
  return found != nullptr ? found : find_covered(tree->links.right, later);
}

}  // namespace

void AccessIndex::insert(Access& access) {
  erase(access);
  access.links.index = this;
  access.links.own_rows = access.footprint.rows();
  root_for(access) = tree_with(root_for(access), access);
}

void AccessIndex::erase(Access& access) {
  if (AccessIndex* index = std::exchange(access.links.index, nullptr))
    index->root_for(access) = tree_without(index->root_for(access), access);
}

const Access* AccessIndex::find(const Footprint& footprint, Skips skips) const {
  for (const Access* root : roots_) {
    if (const Access* found = find_in(root, footprint, skips)) return found;
  }
  return nullptr;
}

void AccessIndex::erase_covered_by(const Access& later) {
  for (Access*& root : roots_) {
    while (Access* covered = find_covered(root, later)) erase(*covered);
  }
}

}  // namespace openaclnn::strict
