// Makes a call through openaclnnRun, and compares all that it does with the model.
#pragma once

#include <functional>
#include <optional>

#include "model/arena.h"
#include "model/call.h"
#include "model/choices.h"
#include "openaclnn/run.h"

namespace model {

// Returns the status, once it has seen that the error, and nothing else, tells of a failure.
aclError reported(const std::function<aclError(openaclnnError*)>& function, std::string& message);

class RunTrial {
 public:
  // The blocks of `arena` are the host's. The call loses what only a descriptor could say. The
  // model needs the thread to have a context.
  RunTrial(Call call, Arena& arena);

  // Puts each block in a buffer or leaves it on the host, with a stream or without. Throws Mismatch
  // for a wrong status, message or byte, and returns whether the call succeeded.
  bool run(Choices& choices);

  // With every block in a buffer, no arguments may reach anything else. Those that `spoil` has made
  // malformed must be refused.
  void run_spoilt(const std::function<void(std::span<openaclnnArgument>)>& spoil);

  // Outputs of the forms that openaclnnInferOutputs gives must be accepted.
  void run_with_inferred_outputs();

 private:
  class Operands;

  bool is_foreach() const { return call_.op->name.starts_with("aclnnForeach"); }
  bool breaks_rule_of_pairs() const;
  void require_only_outputs_written();
  void described(const std::function<void()>& body) const;

  Call call_;
  Arena& arena_;
  Memory before_;
  Memory expected_;
  bool is_valid_ = false;  // For the two phases, and within its blocks.
  bool is_too_large_ = false;
  std::optional<aclnnStatus> outcome_;
};

}  // namespace model
