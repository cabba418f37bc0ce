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
struct Declaration {
  const char* name;
  Role role;
  bool is_list;
};

struct Parameter : Declaration {
  size_t first;  // Its views are these of the plan's.
  size_t count;

  Traits traits;  // As they were in phase one.
  uint64_t elements;  // It can wrap only in a call that is refused.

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
  Traits traits() const { return parameter->traits; }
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
  Plan(const Operator& op, size_t views) : op_(&op) {
    views_ =
        views <= first_views_.size() ? std::span(first_views_.data(), views) : reserve_views(views);
  }
  Plan(const Plan& other);
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  // Checks the descriptors of the next parameter, and copies their views. `find(handle, label,
  // descriptor)` looks one up, and returns a Status.
  template <class Find>
  Status add_parameter(const Declaration& declaration, std::span<const aclTensor* const> handles,
                       Find find);

  const Operator& op() const { return *op_; }
  std::span<const Parameter> parameters() const { return {parameters_.data(), next_parameter_}; }
  std::span<const View> views() const { return views_; }
  std::span<View> views() { return views_; }

  Operands operator[](size_t id) const {
    const Parameter& parameter = parameters_[id];
    return {{views().data() + parameter.first, parameter.count},
            &parameter,
            static_cast<ParameterId>(id)};
  }

  // Moves one of views() to other storage.
  void set_data(size_t position, std::byte* data) {
    View& view = views()[position];
    view.data = data;
    may_be_misplaced_ |= view.is_misplaced();
  }
  bool may_be_misplaced() const { return may_be_misplaced_; }

  // The name of one of views().
  Label label(const View& view) const;

  Step step;
  uint64_t workspace_size = 0;
  std::unique_ptr<Preparation> preparation;  // A copy of the plan has none.

 private:
  struct Room {
    Axis* next;
    Axis* end;
  };

  // The copy has axes of its own, from the front of `room`.
  void copy_view(const View& original, View& copy, Room& room) {
    const std::span axes = original.axes();
    if (room.end - room.next < original.rank) room = reserve_axes(copy, original.rank);
    copy = original;
    copy.axis_array = room.next;
    for (const Axis& axis : axes) *room.next++ = axis;
  }

  [[gnu::cold]] std::span<View> reserve_views(size_t count);
  [[gnu::cold]] Room reserve_axes(const View& view, size_t rank);

  const Operator* op_;
  std::array<Parameter, kMaxParameters> parameters_;
  Parameter* next_parameter_ = parameters_.data();
  std::span<View> views_;
  // A plan of a few operands takes no further allocation.
  std::array<View, 4> first_views_;
  std::array<Axis, 16> first_axes_;
  std::forward_list<std::unique_ptr<std::byte[]>> further_memory_;
  size_t views_added_ = 0;
  Room room_{first_axes_.data(), first_axes_.data() + first_axes_.size()};
  bool may_be_misplaced_ = false;
};

template <class Find>
Status Plan::add_parameter(const Declaration& declaration,
                           std::span<const aclTensor* const> handles, Find find) {
  Traits traits;
  uint64_t elements = 0;
  Room room = room_;
  View* view = views().data() + views_added_;
  Label label{declaration.name, declaration.is_list ? 0 : -1};
  for (const aclTensor* handle : handles) {
    if (handle == nullptr) return fail(op_->null_operand_status, "{} is NULL", label);
    const Descriptor* descriptor = nullptr;
    TRY(find(handle, label, descriptor));
    TRY(descriptor->check(label));
    traits |= descriptor->traits();
    elements += static_cast<uint64_t>(descriptor->view().count);
    copy_view(descriptor->view(), *view, room);
    view++->origin = handle;
    ++label.position;
  }
  room_ = room;
  may_be_misplaced_ |= traits.any_misplaced();
  *next_parameter_++ = {declaration, views_added_, handles.size(), traits, elements};
  views_added_ += handles.size();
  return kOk;
}

}  // namespace openaclnn
