#include "model/trial.h"

#include <utility>

#include "acl/acl_rt.h"
#include "aclnnop/aclnn_ops_math.h"
#include "aclnnop/aclnn_ops_nn.h"
#include "model/mismatch.h"
#include "model/results.h"

namespace model {
namespace {

// The handles of a call's arguments, good and bad.
class Handles {
 public:
  explicit Handles(const Call& call) : terse_(call.terse) {
    const std::vector<Parameter>& parameters = signature(call.op).parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const Argument& argument = call.arguments[i];
      if (terse_ && i > 0 && parameters[i].is_list == parameters[0].is_list &&
          argument == call.arguments[0]) {
        arguments_.push_back(arguments_[0]);
      } else if (parameters[i].is_list) {
        arguments_.push_back(make_list(argument));
      } else {
        arguments_.push_back(make_tensor(argument.tensors[0]));
        if (argument.tensors[0].handle == Handle::live) tensors_.push_back(arguments_.back());
      }
    }
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;

  ~Handles() {
    for (void* tensor : tensors_) aclDestroyTensor(static_cast<aclTensor*>(tensor));
    for (aclTensorList* list : lists_) aclDestroyTensorList(list);
    aclGetRecentErrMsg();  // A list with a bad member says so once more.
  }

  std::span<void* const> arguments() const { return arguments_; }

 private:
  void* make_tensor(const Tensor& tensor) {
    if (tensor.handle == Handle::null) return nullptr;
    if (tensor.handle == Handle::foreign) return this;
    if (tensor.handle == Handle::wrong_kind) return make_list({});
    aclTensor* handle = create_tensor(tensor, terse_);
    if (tensor.handle == Handle::destroyed) aclDestroyTensor(handle);
    return handle;
  }

  void* make_list(const Argument& argument) {
    if (argument.list_handle == Handle::null) return nullptr;
    if (argument.list_handle == Handle::foreign) return this;
    if (argument.list_handle == Handle::wrong_kind) return tensors_.emplace_back(make_tensor({}));
    std::vector<aclTensor*> members;
    if (argument.list_handle == Handle::live) {
      for (const Tensor& tensor : argument.tensors) {
        members.push_back(static_cast<aclTensor*>(make_tensor(tensor)));
      }
    }
    aclTensorList* list = aclCreateTensorList(members.data(), members.size());
    require(list != nullptr, "aclCreateTensorList gives a list");
    if (argument.list_handle == Handle::destroyed) {
      aclDestroyTensorList(list);
    } else {
      lists_.push_back(list);
    }
    return list;
  }

  bool terse_;
  std::vector<void*> arguments_;
  std::vector<void*> tensors_;
  std::vector<aclTensorList*> lists_;
};

}  // namespace

aclnnStatus plan(const Call& call, std::span<void* const> handles, uint64_t* workspace_size,
                 aclOpExecutor** executor) {
  const auto tensor = [&](size_t i) { return static_cast<aclTensor*>(handles[i]); };
  const auto list = [&](size_t i) { return static_cast<aclTensorList*>(handles[i]); };
  switch (call.op) {
    case Operator::foreach_copy:
      return aclnnForeachCopyGetWorkspaceSize(list(0), list(1), workspace_size, executor);
    case Operator::foreach_sub_scalar:
      return aclnnForeachSubScalarGetWorkspaceSize(list(0), tensor(1), list(2), workspace_size,
                                                   executor);
    case Operator::put:
      return aclnnInplacePutGetWorkspaceSize(tensor(0), tensor(1), tensor(2), call.accumulate,
                                             workspace_size, executor);
    case Operator::stack:
      return aclnnStackGetWorkspaceSize(list(0), call.dim, tensor(1), workspace_size, executor);
    case Operator::zero:
      return aclnnInplaceZeroGetWorkspaceSize(tensor(0), workspace_size, executor);
  }
  throw std::logic_error("unknown operator");
}

aclnnStatus launch(Operator op, void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                   aclrtStream stream) {
  constexpr decltype(&aclnnStack) kLaunchers[] = {aclnnForeachCopy, aclnnForeachSubScalar,
                                                  aclnnInplacePut, aclnnStack, aclnnInplaceZero};
  return kLaunchers[static_cast<int>(op)](workspace, workspace_size, executor, stream);
}

aclTensor* create_tensor(const Tensor& tensor, bool terse) {
  const bool implied = terse && tensor.strides == row_major(tensor.shape);
  aclTensor* handle = aclCreateTensor(tensor.shape.data(), tensor.shape.size(), tensor.dtype,
                                      implied ? nullptr : tensor.strides.data(), tensor.offset,
                                      tensor.format, tensor.storage.data(), tensor.storage.size(),
                                      reinterpret_cast<void*>(tensor.data));
  require(handle != nullptr, "aclCreateTensor gives a tensor");
  return handle;
}

aclOpExecutor* require_plan(const Call& call, std::span<void* const> handles, aclnnStatus expected,
                            uint64_t& workspace_size) {
  auto* executor = reinterpret_cast<aclOpExecutor*>(&workspace_size);  // Must be overwritten.
  const aclnnStatus status =
      plan(call, handles, call.null_workspace_size ? nullptr : &workspace_size,
           call.null_executor ? nullptr : &executor);
  require_status(signature(call.op).name + "GetWorkspaceSize", status, expected);
  if (call.null_executor) return nullptr;
  require((executor != nullptr) == (status == 0), "only success gives an executor");
  return executor;
}

Trial::Trial(Call call, Arena& arena, const Settings& settings)
    : call_(std::move(call)),
      arena_(arena),
      plan_status_(plan_status(call_, settings)),
      expected_(arena.memory()) {
  if (plan_status_ != 0) return;
  if (const aclnnStatus status = address_status(call_, expected_, settings)) {
    launch_status_ = status;
  } else if (is_safe_to_run(call_, expected_)) {
    reaches_kernels_ = true;
    const aclnnStatus outcome = model::run(call_, expected_);
    launch_status_ = settings.strict ? 0 : outcome;
    synchronize_status_ = settings.strict ? outcome : 0;
  }
}

bool Trial::should_succeed() const { return launch_status_ == 0 && synchronize_status_ == 0; }

void Trial::run(const Conditions& conditions) {
  try {
    arena_.upload();
    {
      const UnderConditions scope(conditions);
      plan_and_launch();
      require(std::fegetround() == conditions.rounding, "the caller's rounding mode is kept");
    }
    arena_.require_contents(expected_);
  } catch (const Mismatch& mismatch) {
    throw Mismatch(mismatch.what() + ("\n" + describe(conditions) + "\n" + describe(call_)));
  }
}

void Trial::plan_and_launch() {
  const Handles handles(call_);
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = require_plan(call_, handles.arguments(), plan_status_, workspace_size);
  if (executor == nullptr) return;
  if (!launch_status_) {
    require_status("aclDestroyAclOpExecutor", aclDestroyAclOpExecutor(executor), 0);
    return;
  }
  Arena scratch;
  void* workspace = workspace_size == 0 ? nullptr : scratch.allocate(workspace_size).pointer();
  require_status(signature(call_.op).name,
                 launch(call_.op, workspace, workspace_size, executor, nullptr), *launch_status_);
  // A deferred failure is reported in the name of the operator.
  require_status(synchronize_status_ == 0 ? "aclrtSynchronizeStream" : signature(call_.op).name,
                 aclrtSynchronizeStream(nullptr), synchronize_status_);
}

}  // namespace model
