// The arguments of one phase one, as a back end takes them.
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "backend/tensor_argument.h"
#include "openaclnn/run.h"

namespace openaclnn::runner {

// It owns the descriptors. The parameters are added in order.
class Arguments {
 public:
  Arguments(const Backend& machine, const Operator& op, std::pmr::memory_resource* arena);
  Arguments(Arguments&&) = default;
  Arguments& operator=(Arguments&&) = delete;
  ~Arguments();

  Status add_tensors(Views views);
  Status add_numbers(std::span<const openaclnnNumber> numbers);
  // A string, or NULL for what is absent.
  void add_pointer(const void* pointer) { values_.emplace_back(pointer); }

  const Operator& op() const { return *op_; }
  const Argument* data() const { return values_.data(); }

 private:
  struct Owned {
    Kind kind;
    const void* handle;
  };

  const Declaration& next() const { return op_->parameters[values_.size()]; }
  Status own(Kind kind, const void* handle, Bytes content);
  Status make_scalar(const openaclnnNumber& number, Label label);
  Status make_scalar_list(std::span<const openaclnnNumber> numbers);
  template <class Item, class Handle>
  Status make_array(std::span<const openaclnnNumber> numbers,
                    Handle* (*create)(const Item*, uint64_t));

  const Backend* machine_;
  const Operator* op_;
  std::pmr::vector<Argument> values_;
  std::pmr::vector<TensorArgument> tensors_;
  std::pmr::vector<Owned> owned_;
};

}  // namespace openaclnn::runner
