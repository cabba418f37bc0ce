// Part of a runtime that tells whether pthread_cancel could strike while it blocks.
#include <pthread.h>
#include <stdio.h>

#include "acl/acl.h"

aclError aclrtResetDeviceForce(int32_t deviceId) {
  int state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  printf("device %d: cancellation is %s\n", deviceId,
         state == PTHREAD_CANCEL_ENABLE ? "on" : "off");
  return ACL_SUCCESS;
}
