// Both phases and the synchronisation behind one function, so that Python pays for one call.
#include "calls.h"

namespace {

aclnnStatus wait_after(aclnnStatus launched) {
  return launched != ACLNN_SUCCESS ? launched : aclrtSynchronizeStream(nullptr);
}

}  // namespace

// One record serves every operator, so that all have the signature of a BoundCall.
struct Operands {
  const aclTensorList* inputs;
  const aclTensorList* outputs;
  aclTensor* target;
  const aclTensor* index;
  const aclTensor* source;
  int64_t attribute;
};

extern "C" {

aclnnStatus bench_copy(const Operands* o) { return wait_after(bench::copy(o->inputs, o->outputs)); }

aclnnStatus bench_sub(const Operands* o) {
  return wait_after(bench::sub(o->inputs, o->source, o->outputs));
}

aclnnStatus bench_put(const Operands* o) {
  return wait_after(bench::put(o->target, o->index, o->source, o->attribute != 0));
}

aclnnStatus bench_stack(const Operands* o) {
  return wait_after(bench::stack(o->inputs, o->attribute, o->target));
}

aclnnStatus bench_zero(const Operands* o) { return wait_after(bench::zero(o->target)); }
}
