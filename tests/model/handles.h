// Takes a call across the C ABI.
#pragma once

#include <functional>
#include <list>
#include <optional>
#include <span>

#include "model/call.h"

namespace model {

// With NULL strides if `terse` and they are row-major.
aclTensor* create_tensor(const Tensor& tensor, bool terse);

// The handles of a call's arguments, good and bad.
class Handles {
 public:
  explicit Handles(const Call& call);
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  ~Handles();

  // NULL for an argument that is passed by value.
  std::span<void* const> arguments() const { return arguments_; }

 private:
  void* make(Form form, const Argument& argument);
  void* make_stray(Form form, Handle state);
  aclTensor* make_tensor(const Tensor& tensor);
  aclScalar* make_scalar(Number number);

  template <typename Descriptor>
  Descriptor* keep(Descriptor* handle, aclnnStatus (*destroy)(const Descriptor*), Handle state);

  bool terse_;
  std::vector<void*> arguments_;
  std::vector<std::function<void()>> destructors_;
  std::list<std::string> strings_;
};

// These two take one handle for each parameter.
std::vector<Passed> passed_arguments(const Call& call, std::span<void* const> handles);
aclnnStatus plan(const Call& call, std::span<void* const> handles, uint64_t* workspace_size,
                 aclOpExecutor** executor);

// The message, if phase one refuses the call.
std::optional<std::string> refusal_of_phase_one(const Call& call);

}  // namespace model
