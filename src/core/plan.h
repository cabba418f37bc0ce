// What phase one hands to phase two: an operator, and copies of its arguments.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <forward_list>
#include <memory>
#include <span>
#include <string_view>

#include "core/chip.h"
#include "core/descriptor.h"
#include "core/operator.h"
#include "core/scalar.h"
#include "core/view.h"

namespace openaclnn {

// A parameter with its argument.
struct Parameter : Declaration {
  // Its views are these of the plan's. An absent tensor has none.
  size_t first;
  size_t count;
  Traits traits;  // As they were in phase one.

  // Of its views together, which can wrap only in a call that is refused. Or the bytes of `value`.
  uint64_t elements;
  Argument value;  // A number, or the plan's copy of a string or of what a descriptor held.

  // What is absent has no data().
  template <class T>
  std::span<const T> values() const {
    return {value.as<const T*>(), elements / sizeof(T)};
  }
  // None, unless it is a scalar or a list of them.
  std::span<const Scalar> scalars() const {
    return kind == Kind::scalar || kind == Kind::scalar_list ? values<Scalar>()
                                                             : std::span<const Scalar>();
  }
};

// A parameter with its views.
struct Operands : std::span<const View> {
  const Parameter* parameter;

  const char* name() const { return parameter->name; }
  // An operand that has been turned off has none.
  Traits traits() const { return empty() ? Traits() : parameter->traits; }
  Label label(const View& member) const {
    return {name(), parameter->is_list() ? &member - data() : -1};
  }
};

// The same for a single tensor, which is false if it is absent.
struct Operand : Operands {
  explicit operator bool() const { return !empty(); }
  const View& operator*() const { return front(); }
  const View* operator->() const { return data(); }
};

// What a back end keeps from phase one for the launches.
struct Preparation {
  virtual ~Preparation() = default;
};

class Plan {
 public:
  // Has room for exactly this many views. The parameters are then added in order.
  Plan(const Operator& op, size_t views) : op_(&op) {
    // One block holds a long list and its likely axes. When several blocks of this size are freed,
    // glibc gives the pages back, and each call would fault them in again.
    constexpr size_t kAxesPerView = 2;
    const size_t parameters = op.parameters.size();
    std::byte* block = take(room_, parameters * sizeof(Parameter) + views * sizeof(View),
                            views * kAxesPerView * sizeof(Axis));
    parameters_ = next_parameter_ = reinterpret_cast<Parameter*>(block);
    views_ = {reinterpret_cast<View*>(parameters_ + parameters), views};
  }
  Plan(const Plan& other);
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  // Checks the descriptors of the next parameter, and copies their views. `find(handle, label,
  // descriptor)` looks one up, and returns a Status.
  //
  // A back end that owns the device memory passes `is_allocated`. It knows that nothing there is
  // in tiles, so a weight may be labelled FRACTAL_NZ, and can bound a view by its allocation.
  using IsAllocated = bool (*)(const View&);
  template <class Find>
  Status add_tensors(const Declaration& declaration, std::span<const aclTensor* const> handles,
                     Find find, IsAllocated is_allocated = nullptr);
  // A number, or NULL for what is absent.
  void add_value(const Declaration& declaration, Argument value, size_t bytes = 0) {
    *next_parameter_++ = {declaration, views_added_, 0, {}, bytes, value};
  }
  // Gives the next parameter room for its values, which the caller fills.
  std::byte* add_values(const Declaration& declaration, size_t bytes);

  const Operator& op() const { return *op_; }
  std::span<const Parameter> parameters() const { return {parameters_, next_parameter_}; }
  std::span<const View> views() const { return views_; }
  std::span<View> views() { return views_; }

  // The argument at a position in the signature.
  Operands operator[](size_t position) const { return operands(parameters_[position]); }
  Operands operands(const Parameter& parameter) const {
    return {{views_.data() + parameter.first, parameter.count}, &parameter};
  }
  // The first that is written.
  Operands output() const {
    return operands(*std::ranges::find_if(parameters(), &Parameter::is_written));
  }
  template <class T>
  T number(size_t position) const {
    return parameters_[position].value.as<T>();
  }
  template <class T>
  std::span<const T> values(size_t position) const {
    return parameters_[position].values<T>();
  }
  std::string_view string(size_t position) const {
    const std::span text = values<char>(position);
    return {text.data(), text.size()};
  }

  // Moves one of views() to other storage.
  void set_data(size_t position, std::byte* data) {
    View& view = views()[position];
    view.data = data;
    may_be_misplaced_ |= view.is_misplaced();
  }
  bool may_be_misplaced() const { return may_be_misplaced_; }
  bool any_leaves_storage() const { return any_leaves_storage_; }

  // The name of one of views().
  Label label(const View& view) const;

  const Chip* chip = nullptr;  // The one whose limits the rules apply, if any.
  uint64_t workspace_size = 0;
  std::unique_ptr<Preparation> preparation;  // A copy of the plan has none.

 private:
  // All that a plan holds comes from here, in multiples of 8 bytes.
  struct Room {
    std::byte* next;
    std::byte* end;
  };

  // If the room is too small, the next one also has `spare` bytes.
  std::byte* take(Room& room, size_t bytes, size_t spare) {
    if (static_cast<size_t>(room.end - room.next) < bytes) room = allocate(bytes + spare);
    return std::exchange(room.next, room.next + bytes);
  }
  [[gnu::cold]] Room allocate(size_t bytes);
  // For a descriptor that is not sound, and the copy of its view.
  [[gnu::cold]] Status excuse(const Declaration& declaration, const Descriptor& descriptor,
                              Label label, IsAllocated is_allocated, View& copy);

  // The copy has axes of its own.
  void copy_view(const View& original, View& copy, Room& room) {
    const std::span axes = original.axes();
    const auto later_views = static_cast<size_t>(views_.data() + views_.size() - &copy);
    auto* axis = reinterpret_cast<Axis*>(
        take(room, axes.size_bytes(), axes.size_bytes() * later_views + kMaxRank * sizeof(Axis)));
    copy = original;
    copy.axis_array = axis;
    for (const Axis& given : axes) *axis++ = given;
  }

  const Operator* op_;
  Parameter* parameters_;
  Parameter* next_parameter_;
  std::span<View> views_;
  size_t views_added_ = 0;
  bool may_be_misplaced_ = false;
  bool any_leaves_storage_ = false;
  std::forward_list<std::unique_ptr<std::byte[]>> further_memory_;
  // A plan of a few operands takes no further allocation, and glibc's fastest serves its executor.
  alignas(8) std::array<std::byte, 864> first_memory_;
  Room room_{first_memory_.data(), first_memory_.data() + first_memory_.size()};
};

template <class Find>
Status Plan::add_tensors(const Declaration& declaration, std::span<const aclTensor* const> handles,
                         Find find, IsAllocated is_allocated) {
  Traits traits;
  uint64_t elements = 0;
  Room room = room_;
  View* view = views().data() + views_added_;
  Label label{declaration.name, declaration.is_list() ? 0 : -1};
  for (const aclTensor* handle : handles) {
    if (handle == nullptr) return fail(op_->null_operand_status, "{} is NULL", label);
    const Descriptor* descriptor = nullptr;
    TRY(find(handle, label, descriptor));
    traits |= descriptor->traits();
    elements += static_cast<uint64_t>(descriptor->view().count);
    copy_view(descriptor->view(), *view, room);
    if (!descriptor->is_sound()) [[unlikely]]
      TRY(excuse(declaration, *descriptor, label, is_allocated, *view));
    view++->origin = handle;
    ++label.position;
  }
  room_ = room;
  may_be_misplaced_ |= traits.any_misplaced();
  *next_parameter_++ = {declaration, views_added_, handles.size(), traits, elements, {}};
  views_added_ += handles.size();
  return kOk;
}

}  // namespace openaclnn
