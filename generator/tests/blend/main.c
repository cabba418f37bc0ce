// Calls Blend with the mode in argv[1], and with its optional arguments if there is an argv[2].
#include <acl/acl.h>
#include <aclnnop/aclnn_blend.h>
#include <openaclnn/openaclnn.h>
#include <stdio.h>
#include <string.h>

enum { kLayers = 3, kOrdered = 4, kMask = 3, kCanvas, kTotal, kLit, kValues = kLit + kOrdered };

static float* device;

static aclTensor* tensor(int64_t offset, int64_t count) {
  return aclCreateTensor(&count, 1, ACL_FLOAT, NULL, offset, ACL_FORMAT_ND, NULL, 0, device);
}

static aclScalar* scalar(double value) { return aclCreateScalar(&value, ACL_DOUBLE); }

int main(int argc, char** argv) {
  float values[kValues] = {1, 2, 3, 10, 100};
  aclrtSetDevice(0);
  aclrtMalloc((void**)&device, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(device, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);

  const aclTensor* layers[] = {tensor(0, 1), tensor(1, 1), tensor(2, 1)};
  const aclScalar* gains[] = {scalar(4), scalar(5), scalar(6)};
  const int64_t order[kOrdered] = {2, 1, 0, 2};
  const float offsets[] = {0.5F, 0.25F, 0.125F};
  const bool shown[] = {false, true, true};
  aclScalarList* gain_list = aclCreateScalarList(gains, kLayers);
  aclIntArray* order_array = aclCreateIntArray(order, kOrdered);
  aclTensor* lit = tensor(kLit, kOrdered);
  uint64_t size = 0;
  aclOpExecutor* executor = NULL;
  int status = aclnnBlendGetWorkspaceSize(
      aclCreateTensorList(layers, kLayers), argc > 2 ? tensor(kMask, 1) : NULL, tensor(kCanvas, 1),
      argc > 2 ? scalar(7) : NULL, gain_list, order_array, aclCreateFloatArray(offsets, kLayers),
      aclCreateBoolArray(shown, kLayers), argv[1], 0.5, 4, -3, true, ACL_FLOAT, tensor(kTotal, 1),
      lit, &size, &executor);
  // The plan has copies. Strict mode, which alone asks for a workspace, wants the descriptors too.
  if (size == 0) {
    aclDestroyScalarList(gain_list);
    aclDestroyIntArray(order_array);
  }
  memset(argv[1], '?', strlen(argv[1]));
  void* workspace = NULL;
  if (size > 0) status = aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
  if (!status) status = aclnnBlend(workspace, size, executor, NULL);
  if (!status) status = aclrtSynchronizeStream(NULL);
  if (status) return printf("%d %s\n", status, aclGetRecentErrMsg()) < 0;

  int64_t extent = 0;
  openaclnnGetViewShape(lit, &extent, 1, &size);
  aclrtMemcpy(values, sizeof values, device, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
  return printf("%g %g [%d]\n", values[kCanvas], values[kTotal], (int)extent) < 0;
}
