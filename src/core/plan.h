// What phase one hands to phase two: copies of the operands, and the step to apply to them.
// Operators write plans and back ends read them; neither knows the other.
#pragma once

#include <array>
#include <cstddef>
#include <forward_list>
#include <memory>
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

// The most tensors and lists in any operator's signature.
inline constexpr size_t kMaxParameters = 3;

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

// Each of `values` replaces, or is added to, the row-major position in `target` that `index`
// gives.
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
  // Has room for exactly this many views, which are then added in order.
  Plan(const Operator& op, size_t views)
      : op_(&op), views_(views), next_view_(views_.span().data()) {}
  Plan(const Plan& other);
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  void add_parameter(const char* name, Role role, bool is_list, size_t count) {
    parameters_[parameter_count_++] = {name, role, is_list,
                                       static_cast<size_t>(next_view_ - views().data()), count};
  }

  // Checks a descriptor, and copies its view.
  Status add_view(const Descriptor& descriptor, const aclTensor* origin, Label label) {
    TRY(descriptor.check(label));
    add_view(descriptor.view()).origin = origin;
    return kOk;
  }

  const Operator& op() const { return *op_; }
  std::span<const Parameter> parameters() const { return {parameters_.data(), parameter_count_}; }
  std::span<const View> views() const { return views_.span(); }
  std::span<View> views() { return views_.span(); }

  Operands operator[](size_t id) const {
    const Parameter& parameter = parameters_[id];
    return {{views().data() + parameter.first, parameter.count},
            &parameter,
            static_cast<ParameterId>(id)};
  }

  // The name of one of views().
  Label label(const View& view) const;

  Step step;
  uint64_t workspace_size = 0;
  std::unique_ptr<Preparation> preparation;  // A copy of the plan has none.

 private:
  View& add_view(const View& original) {
    if (axes_end_ - next_axis_ < original.rank) [[unlikely]]
      reserve_axes();
    View& view = *next_view_++ = original;
    view.axis_array = next_axis_;
    for (const Axis& axis : original.axes()) *next_axis_++ = axis;
    return view;
  }

  [[gnu::cold]] void reserve_axes();

  const Operator* op_;
  std::array<Parameter, kMaxParameters> parameters_;
  size_t parameter_count_ = 0;
  // A plan of a few operands takes no further allocation.
  InlineArray<View, 4> views_;
  std::array<Axis, 16> first_axes_;
  std::forward_list<std::unique_ptr<Axis[]>> further_axes_;
  View* next_view_;
  Axis* next_axis_ = first_axes_.data();
  Axis* axes_end_ = next_axis_ + first_axes_.size();
};

}  // namespace openaclnn
