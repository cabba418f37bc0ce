#include "strict/clock.h"

#include <algorithm>
#include <array>

namespace openaclnn::strict {

// Holds lane 0. The odd lanes are in its first child and the even ones in its second, numbered
// anew.
struct Clock::Node {
  bool operator==(const Node&) const = default;

  Tick tick = 0;
  std::array<Tree, 2> children;
};

Tick Clock::operator[](Lane lane) const {
  const Node* node = root_.get();
  for (; node != nullptr && lane != 0; lane = (lane - 1) / 2)
    node = node->children[(lane - 1) % 2].get();
  return node != nullptr ? node->tick : 0;
}

Clock::Tree Clock::with(const Tree& tree, Lane lane, Tick tick) {
  Node node = tree ? *tree : Node();
  if (lane == 0) {
    node.tick = tick;
  } else {
    Tree& child = node.children[(lane - 1) % 2];
    child = with(child, (lane - 1) / 2, tick);
  }
  return std::make_shared<const Node>(std::move(node));
}

Clock::Tree Clock::join(const Tree& a, const Tree& b) {
  if (a == b || !b) return a;
  if (!a) return b;
  Node node{std::max(a->tick, b->tick),
            {join(a->children[0], b->children[0]), join(a->children[1], b->children[1])}};
  if (node == *b) return b;
  return node == *a ? a : std::make_shared<const Node>(std::move(node));
}

}  // namespace openaclnn::strict
