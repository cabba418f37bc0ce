#include "support/call.h"

#include <gtest/gtest.h>

#include <ostream>

#include "acl/acl.h"

namespace openaclnn::test {
namespace {

Argument input(const char* name, const Tensor& tensor) { return {name, {tensor}, false, false}; }
Argument output(const char* name, const Tensor& tensor) { return {name, {tensor}, false, true}; }
Argument inputs(const char* name, const Tensors& list) { return {name, list, true, false}; }
Argument outputs(const char* name, const Tensors& list) { return {name, list, true, true}; }

aclTensor* as_tensor(void* handle) { return static_cast<aclTensor*>(handle); }
aclTensorList* as_list(void* handle) { return static_cast<aclTensorList*>(handle); }

std::vector<Bytes> contents_of(const Call& call) {
  std::vector<Bytes> contents;
  for (const Argument& argument : call.arguments) {
    for (const Tensor& tensor : argument.tensors) contents.push_back(tensor.bytes());
  }
  return contents;
}

}  // namespace

std::string Argument::label(size_t member) const {
  return is_list ? name + "[" + std::to_string(member) + "]" : name;
}

const Tensor& Call::last_output() const {
  return (arguments.front().is_output ? arguments.front() : arguments.back()).tensors.back();
}

bool Call::writes(const Tensor& operand) const {
  for (const Argument& argument : arguments) {
    for (const Tensor& tensor : argument.tensors) {
      if (&tensor == &operand) return argument.is_output;
    }
  }
  return false;
}

std::ostream& operator<<(std::ostream& stream, const Call& call) { return stream << call.name; }

Call foreach_copy_call(const Tensors& x, const Tensors& out) {
  return {"aclnnForeachCopy",
          {inputs("x", x), outputs("out", out)},
          [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return aclnnForeachCopyGetWorkspaceSize(as_list(handles[0]), as_list(handles[1]), size,
                                                    executor);
          },
          aclnnForeachCopy};
}

Call foreach_sub_scalar_call(const Tensors& x, const Tensor& scalar, const Tensors& out) {
  return {"aclnnForeachSubScalar",
          {inputs("x", x), input("scalar", scalar), outputs("out", out)},
          [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return aclnnForeachSubScalarGetWorkspaceSize(as_list(handles[0]), as_tensor(handles[1]),
                                                         as_list(handles[2]), size, executor);
          },
          aclnnForeachSubScalar};
}

Call put_call(const Tensor& self, const Tensor& index, const Tensor& source, bool accumulate) {
  return {"aclnnInplacePut",
          {output("selfRef", self), input("index", index), input("source", source)},
          [accumulate](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return aclnnInplacePutGetWorkspaceSize(as_tensor(handles[0]), as_tensor(handles[1]),
                                                   as_tensor(handles[2]), accumulate, size,
                                                   executor);
          },
          aclnnInplacePut};
}

Call stack_call(const Tensors& tensors, int64_t dim, const Tensor& out) {
  return {"aclnnStack",
          {inputs("tensors", tensors), output("out", out)},
          [dim](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return aclnnStackGetWorkspaceSize(as_list(handles[0]), dim, as_tensor(handles[1]), size,
                                              executor);
          },
          aclnnStack};
}

Call zero_call(const Tensor& self) {
  return {"aclnnInplaceZero",
          {output("selfRef", self)},
          [](void* const* handles, uint64_t* size, aclOpExecutor** executor) {
            return aclnnInplaceZeroGetWorkspaceSize(as_tensor(handles[0]), size, executor);
          },
          aclnnInplaceZero};
}

std::vector<Call> sample_calls() {
  const auto from = [](double first) { return counting(ACL_FLOAT, {4}, first); };
  return {foreach_copy_call({from(10), from(20)}, {from(30), from(40)}),
          foreach_sub_scalar_call({from(10), from(20)}, tensor<float>({1}), {from(30), from(40)}),
          put_call(from(10), tensor<int32_t>({3, 0, 2, 1}), from(20)),
          stack_call({from(10), from(20)}, 0, counting(ACL_FLOAT, {2, 4}, 30)),
          zero_call(from(10))};
}

void for_every_operand(const std::function<void(const Call&, Tensor&, const std::string&)>& body) {
  const std::vector<Call> calls = sample_calls();
  for (size_t op = 0; op < calls.size(); ++op) {
    for (size_t argument = 0; argument < calls[op].arguments.size(); ++argument) {
      for (size_t member = 0; member < calls[op].arguments[argument].tensors.size(); ++member) {
        Call call = sample_calls()[op];
        const std::string label = call.arguments[argument].label(member);
        SCOPED_TRACE(call.name + ", " + label);
        body(call, call.arguments[argument].tensors[member], label);
      }
    }
  }
}

Invocation::Invocation(Call described) : call(std::move(described)) {
  for (const Argument& argument : call.arguments) {
    std::vector<aclTensor*>& members = descriptors_.emplace_back();
    for (const Tensor& tensor : argument.tensors)
      members.push_back(tensor.is_null ? nullptr : tensor.describe());
    lists_.push_back(argument.is_list ? aclCreateTensorList(members.data(), members.size())
                                      : nullptr);
    handles.push_back(argument.is_list ? static_cast<void*>(lists_.back()) : members.front());
  }
}

Invocation::~Invocation() {
  if (owns_executor_) expect_success(aclDestroyAclOpExecutor(executor));
  for (size_t i = 0; i < lists_.size(); ++i) {
    expect_success(call.arguments[i].is_list ? aclDestroyTensorList(list(i))
                                             : aclDestroyTensor(descriptor(i)));
  }
}

aclnnStatus Invocation::plan() {
  executor = reinterpret_cast<aclOpExecutor*>(this);
  const aclnnStatus status = call.phase_one(handles.data(), &workspace_size, &executor);
  owns_executor_ = status == ACLNN_SUCCESS;
  EXPECT_EQ(executor != nullptr, owns_executor_) << "after status " << status;
  if (owns_executor_) workspace_ = std::make_unique<DeviceBuffer>(Bytes(workspace_size));
  return status;
}

void Invocation::plan_repeatable() {
  require(plan());
  require(aclSetAclOpExecutorRepeatable(executor));
  repeatable_ = true;
}

aclnnStatus Invocation::launch(aclrtStream stream) {
  owns_executor_ = owns_executor_ && repeatable_;
  return call.phase_two(workspace_->data(), workspace_size, executor, stream);
}

aclnnStatus Invocation::launch_and_wait(aclrtStream stream) {
  const aclnnStatus status = launch(stream);
  return status != ACLNN_SUCCESS ? status : aclrtSynchronizeStream(stream);
}

aclOpExecutor* Invocation::release_executor() {
  owns_executor_ = false;
  return executor;
}

aclTensor* Invocation::descriptor(size_t argument, size_t member) const {
  return descriptors_.at(argument).at(member);
}

aclTensorList* Invocation::list(size_t argument) const { return lists_.at(argument); }

Outcome run(const Call& call, aclrtStream stream) {
  const std::vector<Bytes> before = contents_of(call);
  take_messages();
  Invocation invocation(call);
  aclnnStatus status = invocation.plan();
  if (status == ACLNN_SUCCESS) status = invocation.launch_and_wait(stream);
  Outcome outcome{status, take_messages()};
  if (status != ACLNN_SUCCESS) {
    EXPECT_TRUE(contents_of(call) == before) << "a refused call wrote data: " << outcome;
  }
  return outcome;
}

Outcome plan(const Call& call) {
  take_messages();
  Invocation invocation(call);
  return {invocation.plan(), take_messages()};
}

Outcome foreach_copy(const Tensors& x, const Tensors& out) {
  return run(foreach_copy_call(x, out));
}

Outcome foreach_sub_scalar(const Tensors& x, const Tensor& scalar, const Tensors& out) {
  return run(foreach_sub_scalar_call(x, scalar, out));
}

Outcome put(const Tensor& self, const Tensor& index, const Tensor& source, bool accumulate) {
  return run(put_call(self, index, source, accumulate));
}

Outcome stack(const Tensors& tensors, int64_t dim, const Tensor& out) {
  return run(stack_call(tensors, dim, out));
}

Outcome zero(const Tensor& self) { return run(zero_call(self)); }

}  // namespace openaclnn::test
