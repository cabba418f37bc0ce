// Trains a list of parameters with AdamW, using Foreach operators alone. The loss is half the
// squared distance from 1, so that is where they go.
//
//   cc adamw.c $(pkg-config --cflags --libs openaclnn) -lm
#include <acl/acl.h>
#include <aclnnop/aclnn_foreach_add_scalar_v2.h>
#include <aclnnop/aclnn_foreach_addcdiv_scalar_v2.h>
#include <aclnnop/aclnn_foreach_addcmul_scalar_v2.h>
#include <aclnnop/aclnn_foreach_div_scalar_v2.h>
#include <aclnnop/aclnn_foreach_lerp_scalar.h>
#include <aclnnop/aclnn_foreach_mul_scalar_v2.h>
#include <aclnnop/aclnn_foreach_sqrt.h>
#include <aclnnop/aclnn_foreach_sub_scalar_v2.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 10, MEMBERS = 3, ELEMENTS = 7, MOST_PER_STEP = 16 };
static const int64_t kLengths[MEMBERS] = {4, 2, 1};
static const double kRate = 0.1, kBeta1 = 0.9, kBeta2 = 0.999, kEpsilon = 1e-8, kDecay = 0.01;

#define CHECK(call) check((call), #call)

static void check(int status, const char* call) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  fprintf(stderr, "%s: status %d\n%s\n", call, status, message ? message : "");
  exit(EXIT_FAILURE);
}

// A stream, and what its queued work may still need.
static struct {
  aclrtStream stream;
  void* workspaces[MOST_PER_STEP];
  aclScalar* scalars[MOST_PER_STEP];
  int workspace_count, scalar_count;
} queue;

static void* workspace(uint64_t size) {
  if (size == 0) return NULL;
  CHECK(aclrtMalloc(&queue.workspaces[queue.workspace_count], size, ACL_MEM_MALLOC_HUGE_FIRST));
  return queue.workspaces[queue.workspace_count++];
}

static aclScalar* scalar(double value) {
  float number = (float)value;
  return queue.scalars[queue.scalar_count++] = aclCreateScalar(&number, ACL_FLOAT);
}

// Plans an operator, and queues it.
#define LAUNCH(name, ...)                                         \
  do {                                                            \
    uint64_t size = 0;                                            \
    aclOpExecutor* executor = NULL;                               \
    CHECK(name##GetWorkspaceSize(__VA_ARGS__, &size, &executor)); \
    CHECK(name(workspace(size), size, executor, queue.stream));   \
  } while (0)

static void finish_queue(void) {
  CHECK(aclrtSynchronizeStream(queue.stream));
  while (queue.workspace_count > 0) CHECK(aclrtFree(queue.workspaces[--queue.workspace_count]));
  while (queue.scalar_count > 0) CHECK(aclDestroyScalar(queue.scalars[--queue.scalar_count]));
}

// Vectors of kLengths, one after the other in a block of device memory.
typedef struct {
  void* memory;
  aclTensorList* list;
} Tensors;

static Tensors on_device(const float values[ELEMENTS]) {
  const int64_t storage = ELEMENTS;
  const size_t size = ELEMENTS * sizeof(float);
  void* memory = NULL;
  CHECK(aclrtMalloc(&memory, size, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclrtMemcpy(memory, size, values, size, ACL_MEMCPY_HOST_TO_DEVICE));
  const aclTensor* members[MEMBERS];
  for (int64_t i = 0, offset = 0; i < MEMBERS; offset += kLengths[i++]) {
    members[i] = aclCreateTensor(&kLengths[i], 1, ACL_FLOAT, (int64_t[]){1}, offset, ACL_FORMAT_ND,
                                 &storage, 1, memory);
  }
  return (Tensors){memory, aclCreateTensorList(members, MEMBERS)};
}

static void release(Tensors tensors) {
  CHECK(aclDestroyTensorList(tensors.list));
  CHECK(aclrtFree(tensors.memory));
}

static void print(int step, Tensors tensors) {
  float values[ELEMENTS];
  CHECK(
      aclrtMemcpy(values, sizeof values, tensors.memory, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST));
  printf("step %2d:", step);
  for (int i = 0, next = 0; i < MEMBERS; ++i) {
    for (int k = 0; k < kLengths[i]; ++k) printf(" %9.6f", values[next++]);
    printf(i + 1 < MEMBERS ? " |" : "\n");
  }
}

// `m` and `v` are the running means of the gradient `g` and of its square. It overwrites `g`.
static void adamw(int step, aclTensorList* p, aclTensorList* g, aclTensorList* m,
                  aclTensorList* v) {
  LAUNCH(aclnnForeachMulScalarV2, p, scalar(1 - kRate * kDecay), p);
  LAUNCH(aclnnForeachLerpScalar, m, g, scalar(1 - kBeta1), m);
  LAUNCH(aclnnForeachMulScalarV2, v, scalar(kBeta2), v);
  LAUNCH(aclnnForeachAddcmulScalarV2, v, g, g, scalar(1 - kBeta2), v);

  // Both means start at zero, which the powers of beta make up for.
  aclTensorList* divisor = g;
  LAUNCH(aclnnForeachSqrt, v, divisor);
  LAUNCH(aclnnForeachDivScalarV2, divisor, scalar(sqrt(1 - pow(kBeta2, step))), divisor);
  LAUNCH(aclnnForeachAddScalarV2, divisor, scalar(kEpsilon), divisor);
  LAUNCH(aclnnForeachAddcdivScalarV2, p, m, divisor, scalar(-kRate / (1 - pow(kBeta1, step))), p);
}

int main(void) {
  CHECK(aclInit(NULL));
  CHECK(aclrtSetDevice(0));
  CHECK(aclrtCreateStream(&queue.stream));
  const float start[ELEMENTS] = {0.5F, -0.25F, 2, 1.125F, 0, 1.75F, 1};
  const float zeros[ELEMENTS] = {0};
  const Tensors parameters = on_device(start), gradients = on_device(zeros);
  const Tensors means = on_device(zeros), squares = on_device(zeros);

  print(0, parameters);
  for (int step = 1; step <= STEPS; ++step) {
    LAUNCH(aclnnForeachSubScalarV2, parameters.list, scalar(1), gradients.list);
    adamw(step, parameters.list, gradients.list, means.list, squares.list);
    finish_queue();
    print(step, parameters);
  }

  release(parameters);
  release(gradients);
  release(means);
  release(squares);
  CHECK(aclrtDestroyStream(queue.stream));
  CHECK(aclrtResetDevice(0));
  CHECK(aclFinalize());
  return EXIT_SUCCESS;
}
