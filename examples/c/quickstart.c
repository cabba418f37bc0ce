// Turns a camera frame into the input of a vision model, with five operators. It is written as for
// a device. At the end it passes a bad index on purpose, which strict mode reports as a finding.
//
//   cc quickstart.c $(pkg-config --cflags --libs openaclnn)
#include <acl/acl.h>
#include <aclnnop/aclnn_foreach_copy.h>
#include <aclnnop/aclnn_foreach_sub_scalar.h>
#include <aclnnop/aclnn_put.h>
#include <aclnnop/aclnn_stack.h>
#include <aclnnop/aclnn_zero.h>
#include <openaclnn/openaclnn.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEIGHT = 1080, WIDTH = 1920, COLOURS = 3, ROW = WIDTH * COLOURS, FRAME = HEIGHT * ROW };
enum { BANNER_HEIGHT = 64, BANNER_WIDTH = 400 };  // A timestamp, in the top left corner.
enum { STUCK_PIXEL = 500 * WIDTH + 700 };
static const float kMean = 127.5F;

#define CHECK(call) check((call), #call)

static void check(int status, const char* call) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  fprintf(stderr, "%s: %s\n%s\n", call, openaclnnGetStatusName(status), message ? message : "");
  exit(EXIT_FAILURE);
}

// Device memory, holding a copy of `host` unless that is NULL.
static void* on_device(const void* host, size_t size) {
  void* device = NULL;
  CHECK(aclrtMalloc(&device, size, ACL_MEM_MALLOC_HUGE_FIRST));
  if (host) CHECK(aclrtMemcpy(device, size, host, size, ACL_MEMCPY_HOST_TO_DEVICE));
  return device;
}

static aclTensor* vector(void* data, aclDataType type, int64_t length) {
  return aclCreateTensor(&length, 1, type, NULL, 0, ACL_FORMAT_ND, &length, 1, data);
}

// A view of a frame of floats. Strides count elements, and NULL means row-major.
static aclTensor* view(void* frame, uint64_t rank, const int64_t* shape, const int64_t* strides) {
  const int64_t storage = FRAME;
  return aclCreateTensor(shape, rank, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, &storage, 1, frame);
}

// A list takes over its members: destroying it destroys them.
static aclTensorList* list_of(const aclTensor* tensor) { return aclCreateTensorList(&tensor, 1); }

// What phase one of an operator gives, and phase two takes.
typedef struct {
  uint64_t workspace_size;
  aclOpExecutor* executor;
} Plan;

typedef aclnnStatus PhaseTwo(void*, uint64_t, aclOpExecutor*, aclrtStream);

// Launches a plan on the default stream, which consumes it, and waits for the work.
static aclnnStatus run(PhaseTwo* launch, Plan plan) {
  void* workspace = plan.workspace_size ? on_device(NULL, plan.workspace_size) : NULL;
  aclnnStatus status = launch(workspace, plan.workspace_size, plan.executor, NULL);
  if (status == ACLNN_SUCCESS) status = aclrtSynchronizeStream(NULL);
  if (workspace) CHECK(aclrtFree(workspace));
  return status;
}

// Three planes of bytes become one frame of float pixels.
static void interleave(uint8_t* planes, void* frame) {
  const aclTensor* colours[COLOURS];
  for (size_t c = 0; c < COLOURS; ++c) {
    colours[c] = vector(planes + c * HEIGHT * WIDTH, ACL_UINT8, FRAME / COLOURS);
  }
  aclTensorList* tensors = aclCreateTensorList(colours, COLOURS);
  aclTensor* out = view(frame, 2, (int64_t[]){FRAME / COLOURS, COLOURS}, NULL);
  Plan plan;
  CHECK(aclnnStackGetWorkspaceSize(tensors, -1, out, &plan.workspace_size, &plan.executor));
  CHECK(run(aclnnStack, plan));
  CHECK(aclDestroyTensorList(tensors));
  CHECK(aclDestroyTensor(out));
}

static aclnnStatus paint_grey(void* frame, int64_t pixel) {
  const int64_t positions[COLOURS] = {pixel * COLOURS, pixel * COLOURS + 1, pixel * COLOURS + 2};
  const float grey[COLOURS] = {kMean, kMean, kMean};
  void* index_data = on_device(positions, sizeof positions);
  void* source_data = on_device(grey, sizeof grey);
  aclTensor* self = vector(frame, ACL_FLOAT, FRAME);
  aclTensor* index = vector(index_data, ACL_INT64, COLOURS);
  aclTensor* source = vector(source_data, ACL_FLOAT, COLOURS);
  Plan plan;
  CHECK(aclnnInplacePutGetWorkspaceSize(self, index, source, false, &plan.workspace_size,
                                        &plan.executor));
  const aclnnStatus status = run(aclnnInplacePut, plan);
  CHECK(aclDestroyTensor(self));
  CHECK(aclDestroyTensor(index));
  CHECK(aclDestroyTensor(source));
  CHECK(aclrtFree(index_data));
  CHECK(aclrtFree(source_data));
  return status;
}

static void centre(void* frame) {
  void* mean = on_device(&kMean, sizeof kMean);
  aclTensor* scalar = vector(mean, ACL_FLOAT, 1);
  aclTensorList* x = list_of(vector(frame, ACL_FLOAT, FRAME));
  Plan plan;
  CHECK(aclnnForeachSubScalarGetWorkspaceSize(x, scalar, x, &plan.workspace_size, &plan.executor));
  CHECK(run(aclnnForeachSubScalar, plan));
  CHECK(aclDestroyTensorList(x));
  CHECK(aclDestroyTensor(scalar));
  CHECK(aclrtFree(mean));
}

static void blank_banner(void* frame) {
  aclTensor* banner = view(frame, 3, (int64_t[]){BANNER_HEIGHT, BANNER_WIDTH, COLOURS},
                           (int64_t[]){ROW, COLOURS, 1});
  Plan plan;
  CHECK(aclnnInplaceZeroGetWorkspaceSize(banner, &plan.workspace_size, &plan.executor));
  CHECK(run(aclnnInplaceZero, plan));
  CHECK(aclDestroyTensor(banner));
}

// A permuted view, copied out, is a transpose.
static void to_channels_first(void* frame, void* input) {
  const int64_t shape[] = {COLOURS, HEIGHT, WIDTH};
  aclTensorList* x = list_of(view(frame, 3, shape, (int64_t[]){1, ROW, COLOURS}));
  aclTensorList* out = list_of(view(input, 3, shape, NULL));
  Plan plan;
  CHECK(aclnnForeachCopyGetWorkspaceSize(x, out, &plan.workspace_size, &plan.executor));
  CHECK(run(aclnnForeachCopy, plan));
  CHECK(aclDestroyTensorList(x));
  CHECK(aclDestroyTensorList(out));
}

static int count_right(const uint8_t* camera, const float* result) {
  int right = 0;
  for (int i = 0; i < FRAME; ++i) {
    const int pixel = i % (HEIGHT * WIDTH);
    const bool in_banner = pixel / WIDTH < BANNER_HEIGHT && pixel % WIDTH < BANNER_WIDTH;
    right += result[i] == (in_banner || pixel == STUCK_PIXEL ? 0 : (float)camera[i] - kMean);
  }
  return right;
}

int main(void) {
  static uint8_t camera[FRAME];
  static float result[FRAME];
  for (int i = 0; i < FRAME; ++i) camera[i] = (uint8_t)(i % 251);

  CHECK(aclInit(NULL));
  CHECK(aclrtSetDevice(0));
  printf("openaclnn %s: back end %s, instruction set %s, %u thread(s)\n\n", openaclnnGetVersion(),
         openaclnnGetBackend(), openaclnnGetInstructionSet(), openaclnnGetThreadCount());
  uint8_t* planes = on_device(camera, sizeof camera);
  void* frame = on_device(NULL, sizeof result);
  void* input = on_device(NULL, sizeof result);

  printf("Stack             three %dx%d planes of bytes into float pixels\n", WIDTH, HEIGHT);
  interleave(planes, frame);
  puts("InplacePut        paint over a stuck pixel");
  CHECK(paint_grey(frame, STUCK_PIXEL));
  puts("ForeachSubScalar  centre the values on zero");
  centre(frame);
  puts("InplaceZero       blank the timestamp");
  blank_banner(frame);
  puts("ForeachCopy       transpose to channels first");
  to_channels_first(frame, input);

  CHECK(aclrtMemcpy(result, sizeof result, input, sizeof result, ACL_MEMCPY_DEVICE_TO_HOST));
  const int right = count_right(camera, result);
  printf("\n%d of %d values match a plain loop.\n", right, FRAME);

  const aclnnStatus refusal = paint_grey(frame, FRAME / COLOURS);
  const char* message = aclGetRecentErrMsg();
  printf("\nA pixel outside the frame gets %s:\n  %s\n", openaclnnGetStatusName(refusal),
         message ? message : "no message");

  CHECK(aclrtFree(planes));
  CHECK(aclrtFree(frame));
  CHECK(aclrtFree(input));
  CHECK(aclrtResetDevice(0));
  CHECK(aclFinalize());
  return right == FRAME && refusal == ACLNN_ERR_PARAM_INVALID ? EXIT_SUCCESS : EXIT_FAILURE;
}
