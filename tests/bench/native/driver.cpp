// All that a row times behind one function, so that Python pays for one call.
#include <acl/acl.h>
#include <aclnnop/aclnn_ops_math.h>
#include <aclnnop/aclnn_ops_nn.h>
#include <openaclnn/run.h>

#include <cstdint>
#include <span>

// One record serves every operator, so that all have the signature of a BoundCall. It names the
// library's functions too, so that two builds can be timed in one process.
struct Operands {
  void (*plan)();
  decltype(&aclnnStack) launch;
  decltype(&aclrtSynchronizeStream) synchronize;
  const aclTensorList* inputs;
  const aclTensorList* outputs;
  aclTensor* target;
  const aclTensor* index;
  const aclTensor* source;
  int64_t attribute;
};

struct NamedCall {
  const char* name;
  const openaclnnArgument* arguments;
  uint64_t count;
};

struct NamedCalls {
  decltype(&openaclnnRun) run;
  const NamedCall* calls;
  uint64_t count;
  openaclnnError* error;
};

namespace {

// The CPU back end asks for no workspace; a launch that needed one would be refused.
template <class Plan, class... Arguments>
aclnnStatus run(const Operands* o, Arguments... arguments) {
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  aclnnStatus status = reinterpret_cast<Plan*>(o->plan)(arguments..., &workspace_size, &executor);
  if (status == ACLNN_SUCCESS) status = o->launch(nullptr, 0, executor, nullptr);
  return status != ACLNN_SUCCESS ? status : o->synchronize(nullptr);
}

}  // namespace

extern "C" {

aclnnStatus bench_ForeachCopy(const Operands* o) {
  return run<decltype(aclnnForeachCopyGetWorkspaceSize)>(o, o->inputs, o->outputs);
}

aclnnStatus bench_ForeachSubScalar(const Operands* o) {
  return run<decltype(aclnnForeachSubScalarGetWorkspaceSize)>(o, o->inputs, o->source, o->outputs);
}

aclnnStatus bench_InplacePut(const Operands* o) {
  return run<decltype(aclnnInplacePutGetWorkspaceSize)>(o, o->target, o->index, o->source,
                                                        o->attribute != 0);
}

aclnnStatus bench_Stack(const Operands* o) {
  return run<decltype(aclnnStackGetWorkspaceSize)>(o, o->inputs, o->attribute, o->target);
}

aclnnStatus bench_InplaceZero(const Operands* o) {
  return run<decltype(aclnnInplaceZeroGetWorkspaceSize)>(o, o->target);
}

aclError bench_run(const NamedCalls* all) {
  for (const NamedCall& call : std::span(all->calls, all->count)) {
    const aclError status = all->run(call.name, call.arguments, call.count, nullptr, all->error);
    if (status != ACL_SUCCESS) return status;
  }
  return ACL_SUCCESS;
}
}
