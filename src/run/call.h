// The caller's arguments, checked, with each array as a view.
#pragma once

#include <span>
#include <vector>

#include "core/operator.h"
#include "core/view.h"
#include "openaclnn/run.h"
#include "run/memory.h"

namespace openaclnn::runner {

Status find_operator(const char* name, const Operator*& op);

class Call {
 public:
  // To infer, an array needs no memory, and an output needs only its `forms`.
  enum class Purpose : bool { run, infer };

  explicit Call(const Operator& op) : op_(&op) {}

  Status read(const openaclnnArgument* arguments, uint64_t count, Purpose purpose);

  const Operator& op() const { return *op_; }
  // These take the position of a parameter.
  const openaclnnArgument& given(size_t position) const { return arguments_[position]; }
  Views views(size_t position) const {
    return Views(views_).subspan(firsts_[position], firsts_[position + 1] - firsts_[position]);
  }
  bool is_omitted(size_t position) const {
    return given(position).arrays == nullptr && given(position).forms != nullptr;
  }

  // Visits each array that has elements, with its memory, which is nullptr for the host's.
  void for_each_array(FunctionRef<void(View&, const Declaration&, Memory*)> visit);
  Memory* memory_of(const View& view) const {
    return memories_[static_cast<size_t>(&view - views_.data())];
  }
  Label label(const View& view) const;

 private:
  Status add_array(const openaclnnArray& array, Label label, Purpose purpose);
  void add_open_output(DType guess);
  DType guess_dtype(size_t member) const;

  const Operator* op_;
  const openaclnnArgument* arguments_ = nullptr;
  std::vector<size_t> firsts_;
  std::vector<View> views_;
  std::vector<Memory*> memories_;
  std::vector<Axis> axes_;
};

inline void describe(const View& view, openaclnnForm& form) {
  form.dtype = view.dtype;
  form.rank = view.rank;
  std::ranges::transform(view.axes(), form.shape, &Axis::extent);
}

}  // namespace openaclnn::runner
