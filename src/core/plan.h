// What phase one hands to phase two: copies of the operands, and the step to apply to them.
// Operators write plans and back ends read them; neither knows the other.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <variant>

#include "core/descriptor.h"
#include "core/view.h"

namespace openaclnn {

// What the shared code needs to know of an operator. Its address is the operator's identity.
struct Operator {
  const char* name;  // Of the launch function.
  int32_t null_operand_status = ACLNN_ERR_PARAM_NULLPTR;
  bool output_may_coincide = false;
};

enum class Role : uint8_t { input, output, in_place };

// One tensor or list in an operator's signature.
struct Parameter {
  const char* name;
  Role role;
  bool is_list;
  size_t first;  // Its views are these of the plan's.
  size_t count;

  bool is_read() const { return role != Role::output; }
  bool is_written() const { return role != Role::input; }
};

// The position of a parameter in the signature, counting only tensors and lists.
using ParameterId = uint8_t;

// A parameter with its views.
struct Operands : std::span<const View> {
  const Parameter* parameter;
  ParameterId id;

  const char* name() const { return parameter->name; }
  Label label(const View& member) const {
    return {name(), parameter->is_list ? &member - data() : -1};
  }
};

// Pair by pair, each of `from` goes into the first row-major positions of its partner in `to`.
struct CopyStep {
  ParameterId from, to;
};

// As CopyStep, less the one element of `scalar`.
struct SubtractStep {
  ParameterId from, scalar, to;
};

// Each of `values` replaces, or is added to, the row-major position in `target` that `index` gives.
struct ScatterStep {
  ParameterId target, index, values;
  bool accumulate;
};

// The i-th of `from` is cast to `common`, and then into position i on `axis` of `to`.
struct StackStep {
  ParameterId from, to;
  size_t axis;
  DType common;
};

struct ClearStep {
  ParameterId target;
};

using Step = std::variant<CopyStep, SubtractStep, ScatterStep, StackStep, ClearStep>;

// What a back end keeps from phase one for the launches.
struct Preparation {
  virtual ~Preparation() = default;
};

class Plan {
 public:
  // Has room for exactly this many parameters and views, which are then added in order.
  Plan(const Operator& op, size_t parameters, size_t views);
  Plan(const Plan& other);
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  void add_parameter(const char* name, Role role, bool is_list, size_t count) {
    parameters_[parameter_count_++] = {name, role, is_list, view_count_, count};
  }

  // Checks a descriptor, and copies its view.
  Status add_view(const Descriptor& descriptor, const aclTensor* origin, Label label) {
    TRY(descriptor.check(label));
    add_view(descriptor.view()).origin = origin;
    return kOk;
  }

  const Operator& op() const { return *op_; }
  std::span<const Parameter> parameters() const { return {parameters_, parameter_count_}; }
  std::span<const View> views() const { return {views_, view_count_}; }
  std::span<View> views() { return {views_, view_count_}; }

  Operands operator[](size_t id) const {
    const Parameter& parameter = parameters_[id];
    return {views().subspan(parameter.first, parameter.count), &parameter,
            static_cast<ParameterId>(id)};
  }

  // The name of one of views().
  Label label(const View& view) const;

  Step step;
  uint64_t workspace_size = 0;
  std::unique_ptr<Preparation> preparation;  // A copy of the plan has none.

 private:
  template <class T>
  T* allocate(size_t count) {
    return static_cast<T*>(arena_.allocate(count * sizeof(T), alignof(T)));
  }

  View& add_view(const View& original) {
    View& view = views_[view_count_++] = original;
    if (spare_axes_.size() < view.rank) [[unlikely]] {
      reserve_axes();
    }
    for (size_t i = 0; i < view.rank; ++i) spare_axes_[i] = original.axis_array[i];
    view.axis_array = spare_axes_.data();
    spare_axes_ = spare_axes_.subspan(view.rank);
    return view;
  }

  void reserve_axes();

  const Operator* op_;
  // A plan of a few operands fits in here, and takes no further allocation.
  alignas(View) std::array<std::byte, 768> inline_bytes_;
  std::pmr::monotonic_buffer_resource arena_;
  Parameter* parameters_;
  size_t parameter_count_ = 0;
  View* views_;
  size_t view_count_ = 0;
  std::span<Axis> spare_axes_;
};

}  // namespace openaclnn
