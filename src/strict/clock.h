// Vector clocks: for each stream, the last of its tasks that is known to come before some point.
#pragma once

#include <cstdint>
#include <memory>

namespace openaclnn::strict {

// Counts the tasks of all streams, from 1. So a new stream can take over the lane of a dead one.
using Tick = uint64_t;
// A stream's position in a clock.
using Lane = uint32_t;

// A tree whose copies share their nodes. With arrays, a chain of N streams would take N^2 time.
class Clock {
 public:
  Clock() = default;

  Tick operator[](Lane lane) const;
  Clock with(Lane lane, Tick tick) const { return Clock(with(root_, lane, tick)); }
  Clock joined(const Clock& other) const { return Clock(join(root_, other.root_)); }

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  explicit Clock(Tree root) : root_(std::move(root)) {}
  static Tree with(const Tree& tree, Lane lane, Tick tick);
  static Tree join(const Tree& a, const Tree& b);

  Tree root_;
};

}  // namespace openaclnn::strict
