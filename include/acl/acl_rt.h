/**
 * @file
 * @brief The runtime: devices, contexts, streams, events and memory.
 *
 * Every function may be called from any thread. A refused call changes nothing and leaves a message
 * for aclGetRecentErrMsg(). The codes listed are those of the CPU back end; the NPU back end
 * forwards each call and returns the vendor's code.
 *
 * Strict mode adds these, wherever they apply:
 * - #ACL_ERROR_RT_PARAM_INVALID for a race, also that of queued work, and for memory that is freed
 *   or not where `kind` says;
 * - #ACL_ERROR_RT_STREAM_CONTEXT for work on a stream of another context;
 * - #ACL_ERROR_RT_STREAM_SYNC_TIMEOUT from a call that waits, if a wait for an event can never end;
 * - #ACL_ERROR_RT_DEV_SETUP_ERROR in a child that was forked while the device was open.
 */
#ifndef OPENACLNN_ACL_ACL_RT_H
#define OPENACLNN_ACL_ACL_RT_H

#include "acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Major version of the runtime API. */
#define ACL_MAJOR_VERSION 1
/** Minor version of the runtime API. */
#define ACL_MINOR_VERSION 17
/** Patch version of the runtime API. */
#define ACL_PATCH_VERSION 0

/** Stream flag: favour launch latency. */
#define ACL_STREAM_FAST_LAUNCH 0x01U
/** Stream flag: favour synchronisation latency. */
#define ACL_STREAM_FAST_SYNC 0x02U
/** Stream flag: the device keeps the tasks. */
#define ACL_STREAM_PERSISTENT 0x04U
/** Stream flag: hold more tasks. */
#define ACL_STREAM_HUGE 0x08U
/** Stream flag: scheduled by the CPU of the device. */
#define ACL_STREAM_CPU_SCHEDULE 0x10U
/** Stream flag: used by the device alone. Combines with no other. */
#define ACL_STREAM_DEVICE_USE_ONLY 0x20U
/** Failure mode: later tasks still run. */
#define ACL_CONTINUE_ON_FAILURE 0x00U
/** Failure mode: later tasks are dropped. */
#define ACL_STOP_ON_FAILURE 0x01U

/** Event flag: streams can wait for it. */
#define ACL_EVENT_SYNC 0x01U
/** Event flag: tracks the progress of a stream. */
#define ACL_EVENT_CAPTURE_STREAM_PROGRESS 0x02U
/** Event flag: takes a timestamp. */
#define ACL_EVENT_TIME_LINE 0x08U
/** Event flag: used by the device alone. Combines with no other. */
#define ACL_EVENT_DEVICE_USE_ONLY 0x10U
/** Event flag: outside a captured graph. Combines with no other. */
#define ACL_EVENT_EXTERNAL 0x20U
/** Event flag: shared between processes. Refused here. */
#define ACL_EVENT_IPC 0x40U
/** Record mode: ordinary. */
#define ACL_EVENT_RECORD_DEFAULT 0x00U
/** Record mode: outside a captured graph. */
#define ACL_EVENT_RECORD_EXTERNAL 0x01U
/** Wait mode: ordinary. */
#define ACL_EVENT_WAIT_DEFAULT 0x00U
/** Wait mode: outside a captured graph. */
#define ACL_EVENT_WAIT_EXTERNAL 0x01U

/** Where the program runs. */
typedef enum aclrtRunMode {
  ACL_DEVICE = 0, /**< On the chip itself. */
  ACL_HOST = 1, /**< On a host. */
  ACL_RUN_MODE_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtRunMode;

/** The stated direction of a copy. */
typedef enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST = 0, /**< Within the host. */
  ACL_MEMCPY_HOST_TO_DEVICE = 1, /**< Upload. */
  ACL_MEMCPY_DEVICE_TO_HOST = 2, /**< Download. */
  ACL_MEMCPY_DEVICE_TO_DEVICE = 3, /**< Within device memory. */
  ACL_MEMCPY_DEFAULT = 4, /**< Told from the addresses. */
  ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE = 5, /**< Upload through a staging buffer. */
  ACL_MEMCPY_INNER_DEVICE_TO_DEVICE = 6, /**< Within one device. Refused here. */
  ACL_MEMCPY_INTER_DEVICE_TO_DEVICE = 7, /**< Between devices. Refused here. */
  ACL_MEMCPY_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtMemcpyKind;

/** Which pages a device allocates. The CPU back end ignores it. */
typedef enum aclrtMemMallocPolicy {
  ACL_MEM_MALLOC_HUGE_FIRST = 0, /**< Huge pages if possible. */
  ACL_MEM_MALLOC_HUGE_ONLY = 1, /**< Huge pages. */
  ACL_MEM_MALLOC_NORMAL_ONLY = 2, /**< Ordinary pages. */
  ACL_MEM_MALLOC_HUGE_FIRST_P2P = 3, /**< Peer memory, huge pages if possible. */
  ACL_MEM_MALLOC_HUGE_ONLY_P2P = 4, /**< Peer memory, huge pages. */
  ACL_MEM_MALLOC_NORMAL_ONLY_P2P = 5, /**< Peer memory, ordinary pages. */
  ACL_MEM_MALLOC_HUGE1G_ONLY = 6, /**< 1 GiB pages. */
  ACL_MEM_MALLOC_HUGE1G_ONLY_P2P = 7, /**< Peer memory, 1 GiB pages. */
  ACL_MEM_TYPE_LOW_BAND_WIDTH = 0x100, /**< Flag: the slower memory. */
  ACL_MEM_TYPE_HIGH_BAND_WIDTH = 0x1000, /**< Flag: the faster memory. */
  ACL_MEM_ACCESS_USER_SPACE_READONLY = 0x100000, /**< Flag: read-only to the program. */
  ACL_MEM_MALLOC_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtMemMallocPolicy;

/** A kind of device memory. On the CPU back end each means the memory of the host. */
typedef enum aclrtMemAttr {
  ACL_DDR_MEM = 0, /**< DDR memory. */
  ACL_HBM_MEM = 1, /**< HBM memory. */
  ACL_DDR_MEM_HUGE = 2, /**< DDR memory, huge pages. */
  ACL_DDR_MEM_NORMAL = 3, /**< DDR memory, ordinary pages. */
  ACL_HBM_MEM_HUGE = 4, /**< HBM memory, huge pages. */
  ACL_HBM_MEM_NORMAL = 5, /**< HBM memory, ordinary pages. */
  ACL_DDR_MEM_P2P_HUGE = 6, /**< DDR peer memory, huge pages. */
  ACL_DDR_MEM_P2P_NORMAL = 7, /**< DDR peer memory, ordinary pages. */
  ACL_HBM_MEM_P2P_HUGE = 8, /**< HBM peer memory, huge pages. */
  ACL_HBM_MEM_P2P_NORMAL = 9, /**< HBM peer memory, ordinary pages. */
  ACL_HBM_MEM_HUGE1G = 10, /**< HBM memory, 1 GiB pages. */
  ACL_HBM_MEM_P2P_HUGE1G = 11, /**< HBM peer memory, 1 GiB pages. */
  ACL_MEM_NORMAL = 12, /**< Any memory, ordinary pages. */
  ACL_MEM_HUGE = 13, /**< Any memory, huge pages. */
  ACL_MEM_HUGE1G = 14, /**< Any memory, 1 GiB pages. */
  ACL_MEM_P2P_NORMAL = 15, /**< Any peer memory, ordinary pages. */
  ACL_MEM_P2P_HUGE = 16, /**< Any peer memory, huge pages. */
  ACL_MEM_P2P_HUGE1G = 17, /**< Any peer memory, 1 GiB pages. */
  ACL_MEM_ATTR_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtMemAttr;

/** Whether a stream has work left. */
typedef enum aclrtStreamStatus {
  ACL_STREAM_STATUS_COMPLETE = 0, /**< Finished. */
  ACL_STREAM_STATUS_NOT_READY = 1, /**< Not finished. */
  ACL_STREAM_STATUS_RESERVED = 0xffff, /**< Unused. */
  ACL_STREAM_STATUS_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtStreamStatus;

/** Whether the waits for an event are over. */
typedef enum aclrtEventWaitStatus {
  ACL_EVENT_WAIT_STATUS_COMPLETE = 0, /**< Finished. */
  ACL_EVENT_WAIT_STATUS_NOT_READY = 1, /**< Not finished. */
  ACL_EVENT_WAIT_STATUS_RESERVED = 0xffff, /**< Unused. */
  ACL_EVENT_WAIT_STATUS_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtEventWaitStatus;

/** The state of an event. */
typedef enum aclrtEventStatus {
  ACL_EVENT_STATUS_COMPLETE = 0, /**< Finished. */
  ACL_EVENT_STATUS_NOT_READY = 1, /**< Not finished. */
  ACL_EVENT_STATUS_RESERVED = 2, /**< Unused. */
  ACL_EVENT_STATUS_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtEventStatus;

/** Whether a stream has reached an event. Note that 0 means not ready here. */
typedef enum aclrtEventRecordedStatus {
  ACL_EVENT_RECORDED_STATUS_NOT_READY = 0, /**< Not reached, or never recorded. */
  ACL_EVENT_RECORDED_STATUS_COMPLETE = 1, /**< Reached. */
  ACL_EVENT_RECORDED_STATUS_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtEventRecordedStatus;

/** What an overflow of a float gives. */
typedef enum aclrtFloatOverflowMode {
  ACL_RT_OVERFLOW_MODE_SATURATION = 0, /**< The largest finite value. Refused here. */
  ACL_RT_OVERFLOW_MODE_INFNAN = 1, /**< Infinity, as in IEEE 754. */
  ACL_RT_OVERFLOW_MODE_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtFloatOverflowMode;

/** An option of the runtime. The CPU back end is deterministic whatever they say. */
typedef enum aclSysParamOpt {
  ACL_OPT_DETERMINISTIC = 0, /**< Equal calls give equal results. */
  ACL_OPT_STRONG_CONSISTENCY = 2, /**< So do equal parts of a call. */
  ACL_OPT_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclSysParamOpt;

/** Physical memory, which has no address until it is mapped. */
typedef void* aclrtDrvMemHandle;

/** How physical memory can be shared with other processes. */
typedef enum aclrtMemHandleType {
  ACL_MEM_HANDLE_TYPE_NONE = 0, /**< It cannot. */
  ACL_MEM_HANDLE_TYPE_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtMemHandleType;

/** How physical memory is held. */
typedef enum aclrtMemAllocationType {
  ACL_MEM_ALLOCATION_TYPE_PINNED = 0, /**< It stays where it is. */
  ACL_MEM_ALLOCATION_TYPE_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtMemAllocationType;

/** The side on which physical memory lies. */
typedef enum aclrtMemLocationType {
  ACL_MEM_LOCATION_TYPE_DEVICE = 1, /**< A device. */
  ACL_MEM_LOCATION_TYPE_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtMemLocationType;

/** Which granularity to ask for. */
typedef enum aclrtMemGranularityOptions {
  ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM = 0, /**< The least that works. */
  ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED = 1, /**< The fastest. */
  ACL_RT_MEM_ALLOC_GRANULARITY_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} aclrtMemGranularityOptions;

/** Where physical memory lies. */
typedef struct aclrtMemLocation {
  uint32_t id; /**< The device, counted from 0. */
  aclrtMemLocationType type; /**< #ACL_MEM_LOCATION_TYPE_DEVICE. */
} aclrtMemLocation;

/** A kind of physical memory. */
typedef struct aclrtPhysicalMemProp {
  aclrtMemHandleType handleType; /**< #ACL_MEM_HANDLE_TYPE_NONE. */
  aclrtMemAllocationType allocationType; /**< #ACL_MEM_ALLOCATION_TYPE_PINNED. */
  aclrtMemAttr memAttr; /**< Which pages to take. */
  aclrtMemLocation location; /**< Where it lies. */
  uint64_t reserve; /**< Unused. */
} aclrtPhysicalMemProp;

/**
 * @brief Initialises the runtime, or counts one more user of it. Optional on the CPU back end.
 * @param[in] configPath A JSON file that must exist, or NULL or "" for none. The CPU back end reads
 *     only `defaultDevice`, in strict mode: until aclFinalize(), a thread with no context then has
 *     the default one.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_REPEAT_INITIALIZE It was initialised already; the user is counted.
 * @retval ACL_ERROR_INVALID_FILE The file does not exist.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID Strict mode: there is no such default device.
 * @retval ACL_ERROR_INVALID_PARAM An `OPENACLNN_` setting is not understood or cannot be met.
 */
ACL_FUNC_VISIBILITY aclError aclInit(const char* configPath);

/**
 * @brief Ends the use of the runtime for all its users. aclInit() may follow.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_REPEAT_FINALIZE It was finalised already.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. It is finalised all the same.
 */
ACL_FUNC_VISIBILITY aclError aclFinalize(void);

/**
 * @brief Undoes one aclInit(), and finalises the runtime after the last.
 * @param[out] refCount Receives the number of users left. May be NULL.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_REPEAT_FINALIZE There was no user left.
 */
ACL_FUNC_VISIBILITY aclError aclFinalizeReference(uint64_t* refCount);

/**
 * @brief Gives the version of the runtime API. For that of this library see openaclnnGetVersion().
 * @param[out] majorVersion Receives the major version.
 * @param[out] minorVersion Receives the minor version.
 * @param[out] patchVersion Receives the patch version.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM An argument is NULL.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion,
                                             int32_t* patchVersion);

/**
 * @brief Tells where the program runs: #ACL_HOST on the CPU back end.
 * @param[out] runMode Receives the mode.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `runMode` is NULL.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetRunMode(aclrtRunMode* runMode);

/**
 * @brief Counts the devices: 1 on the CPU back end.
 * @param[out] count Receives the number.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `count` is NULL.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetDeviceCount(uint32_t* count);

/**
 * @brief Counts one more use of a device, and makes its default context current for this thread.
 * @param[in] deviceId The device, counted from 0.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID There is no such device.
 */
ACL_FUNC_VISIBILITY aclError aclrtSetDevice(int32_t deviceId);

/**
 * @brief Undoes one aclrtSetDevice(). The last waits for queued work.
 *
 * Outside strict mode, the CPU back end keeps streams and memory alive, and a device that has been
 * set may be reset more often than that.
 *
 * @param[in] deviceId The device, counted from 0.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID There is no such device.
 * @retval ACL_ERROR_RT_CONTEXT_RELEASE_ERROR The device is not set.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. It is reported once.
 */
ACL_FUNC_VISIBILITY aclError aclrtResetDevice(int32_t deviceId);

/**
 * @brief Undoes every aclrtSetDevice(), and waits for queued work.
 * @param[in] deviceId The device, counted from 0.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID There is no such device.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. It is reported once.
 */
ACL_FUNC_VISIBILITY aclError aclrtResetDeviceForce(int32_t deviceId);

/**
 * @brief Gives the device of the current context.
 * @param[out] deviceId Receives its number.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `deviceId` is NULL.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetDevice(int32_t* deviceId);

/**
 * @brief Tells whether a device's default context is in use.
 * @param[in] deviceId The device, counted from 0.
 * @param[out] flags Receives 0. May be NULL.
 * @param[out] active Receives 1 if it is, as it always is outside strict mode, and otherwise 0.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `active` is NULL.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID There is no such device.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags,
                                                     int32_t* active);

/**
 * @brief Tells whether a device can reach the memory of another. No device is its own peer.
 * @param[out] canAccessPeer Receives 1 or 0.
 * @param[in] deviceId The device, counted from 0.
 * @param[in] peerDeviceId The other device.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `canAccessPeer` is NULL.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID There is no such device.
 */
ACL_FUNC_VISIBILITY aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId,
                                                      int32_t peerDeviceId);

/**
 * @brief Lets the current device reach the memory of another.
 * @param[in] peerDeviceId The other device.
 * @param[in] flags 0.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID There is no other device, as on the CPU back end.
 */
ACL_FUNC_VISIBILITY aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags);

/**
 * @brief Chooses what an overflow of a float gives.
 * @param[in] mode The mode.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `mode` is unknown.
 * @retval ACL_ERROR_FEATURE_UNSUPPORTED `mode` is #ACL_RT_OVERFLOW_MODE_SATURATION.
 */
ACL_FUNC_VISIBILITY aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode);

/**
 * @brief Limits the time that an operator may run. The CPU back end stops no operator.
 * @param[in] timeout Seconds.
 * @retval ACL_SUCCESS Done.
 */
ACL_FUNC_VISIBILITY aclError aclrtSetOpExecuteTimeOut(uint32_t timeout);

/**
 * @brief Sets an option for the process.
 * @param[in] opt The option.
 * @param[in] value 0 for off, and higher for on.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `opt` is unknown, or `value` is negative.
 */
ACL_FUNC_VISIBILITY aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value);

/**
 * @brief Gives what aclrtSetSysParamOpt() has set.
 * @param[in] opt The option.
 * @param[out] value Receives its value, which is 0 at first.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `opt` is unknown, or `value` is NULL.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value);

/**
 * @brief Sets an option for the current context.
 * @param[in] opt The option.
 * @param[in] value 0 for off, and higher for on.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `opt` is unknown, or `value` is negative.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 */
ACL_FUNC_VISIBILITY aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value);

/**
 * @brief Waits for every stream of the current context.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. It is reported once.
 */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeDevice(void);

/**
 * @brief Creates a context and makes it current for this thread.
 * @param[out] context Receives it. The caller releases it with aclrtDestroyContext().
 * @param[in] deviceId The device, counted from 0.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `context` is NULL.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID There is no such device.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId);

/**
 * @brief Waits for the work of a context, and destroys it.
 * @param[in] context A context from aclrtCreateContext().
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `context` is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID It is not a live context.
 * @retval ACL_ERROR_RT_CONTEXT_NULL It is the default context.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. It is reported once.
 */
ACL_FUNC_VISIBILITY aclError aclrtDestroyContext(aclrtContext context);

/**
 * @brief Makes a context current for this thread. Threads may share one.
 * @param[in] context The context.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `context` is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID It is not a live context.
 */
ACL_FUNC_VISIBILITY aclError aclrtSetCurrentContext(aclrtContext context);

/**
 * @brief Gives this thread's current context.
 * @param[out] context Receives it, borrowed.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `context` is NULL.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetCurrentContext(aclrtContext* context);

/**
 * @brief Creates a stream in the current context.
 * @param[out] stream Receives it. The caller releases it with aclrtDestroyStream().
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `stream` is NULL.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtCreateStream(aclrtStream* stream);

/**
 * @brief Creates a stream with hints, which the CPU back end checks and then ignores.
 * @param[out] stream Receives it. The caller releases it with aclrtDestroyStream().
 * @param[in] priority 0 (highest) to 7; larger values count as 7.
 * @param[in] flag `ACL_STREAM_` flags. Unknown bits are dropped.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `stream` is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID #ACL_STREAM_DEVICE_USE_ONLY is combined with another flag.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority,
                                                         uint32_t flag);

/**
 * @brief Waits for the work of a stream, and destroys it.
 * @param[in] stream A stream that the caller created.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `stream` is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` is not a live stream.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. The stream is destroyed all the
 *     same.
 */
ACL_FUNC_VISIBILITY aclError aclrtDestroyStream(aclrtStream stream);

/**
 * @brief Destroys a stream. A device drops its work; the CPU back end runs it first.
 * @param[in] stream A stream that the caller created.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `stream` is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` is not a live stream.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. The stream is destroyed all the
 *     same.
 */
ACL_FUNC_VISIBILITY aclError aclrtDestroyStreamForce(aclrtStream stream);

/**
 * @brief Waits until the work queued on a stream has run.
 * @param[in] stream A stream, or NULL for the default stream.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` is not a live stream.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. It is reported once.
 */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeStream(aclrtStream stream);

/**
 * @brief Like aclrtSynchronizeStream(), with a limit that the CPU back end never reaches.
 * @param[in] stream A stream, or NULL for the default stream.
 * @param[in] timeout Milliseconds, or -1 for no limit.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_RT_PARAM_INVALID `timeout` is 0 or below -1.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` is not a live stream.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. It is reported once.
 */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);

/**
 * @brief Tells whether a stream has work left. In strict mode, asking runs that work.
 * @param[in] stream A stream, or NULL for the default stream.
 * @param[out] status Receives the answer.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `status` is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` is not a live stream.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 */
ACL_FUNC_VISIBILITY aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status);

/**
 * @brief Makes later work on a stream wait for an event's latest record. The host does not wait.
 * @param[in] stream A stream, or NULL for the default stream.
 * @param[in] event The event.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `event` is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` or `event` is not a live one.
 * @retval ACL_ERROR_RT_FEATURE_NOT_SUPPORT The event was made with neither #ACL_EVENT_SYNC nor
 *     #ACL_EVENT_EXTERNAL.
 * @retval ACL_ERROR_RT_PARAM_INVALID The event came from aclrtCreateEvent() and was never recorded.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);

/**
 * @brief Creates an event for waiting and timing.
 * @param[out] event Receives it. The caller releases it with aclrtDestroyEvent().
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `event` is NULL.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtCreateEvent(aclrtEvent* event);

/**
 * @brief Creates an event for the stated uses.
 * @param[out] event Receives it. The caller releases it with aclrtDestroyEvent().
 * @param[in] flag `ACL_EVENT_` flags.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `event` is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID `flag` is 0, above 0x3F, or a combination that is not allowed.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag);

/**
 * @brief Like aclrtCreateEventWithFlag(), for an event that is recorded again without a reset.
 * @param[out] event Receives it. The caller releases it with aclrtDestroyEvent().
 * @param[in] flag `ACL_EVENT_` flags.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `event` is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID `flag` is 0, above 0x3F, or a combination that is not allowed.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag);

/**
 * @brief Destroys an event without waiting. Waits that are already queued still hold.
 * @param[in] event The event.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `event` is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `event` is not a live event.
 */
ACL_FUNC_VISIBILITY aclError aclrtDestroyEvent(aclrtEvent event);

/**
 * @brief Marks the end of the work queued so far on a stream.
 * @param[in] event The event.
 * @param[in] stream A stream, or NULL for the default stream.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `event` is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` or `event` is not a live one.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);

/**
 * @brief Returns an event to the state of never having been recorded.
 * @param[in] event The event.
 * @param[in] stream A stream, or NULL for the default stream.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `event` is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` or `event` is not a live one.
 * @retval ACL_ERROR_RT_FEATURE_NOT_SUPPORT The event was made with neither #ACL_EVENT_SYNC nor
 *     #ACL_EVENT_EXTERNAL.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 */
ACL_FUNC_VISIBILITY aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);

/**
 * @brief Waits until an event's latest record is reached. Returns at once if there is none.
 * @param[in] event The event.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `event` is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `event` is not a live event.
 * @retval ACLNN_ERR_PARAM_INVALID Strict mode: queued work failed. It is reported once.
 */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeEvent(aclrtEvent event);

/**
 * @brief Tells whether an event's latest record is reached. In strict mode, asking runs the work
 * before it.
 * @param[in] event The event.
 * @param[out] status Receives the answer.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM An argument is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `event` is not a live event.
 */
ACL_FUNC_VISIBILITY aclError aclrtQueryEventStatus(aclrtEvent event,
                                                   aclrtEventRecordedStatus* status);

/**
 * @brief Measures the time between two events, without waiting.
 * @param[out] ms Receives milliseconds, negative if `endEvent` came first.
 * @param[in] startEvent The first event.
 * @param[in] endEvent The second event.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM An argument is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE An event is not a live one.
 * @retval ACL_ERROR_RT_INTERNAL_ERROR An event was never recorded.
 * @retval ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID Strict mode: an event is not reached yet.
 */
ACL_FUNC_VISIBILITY aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent,
                                                   aclrtEvent endEvent);

/**
 * @brief Allocates device memory, with undefined content.
 * @param[out] devPtr Receives the address, a multiple of 64, and on the CPU back end of 512. The
 *     caller releases it with aclrtFree().
 * @param[in] size Bytes, at least 1.
 * @param[in] policy Which pages to take.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM The pointer is NULL, or `size` is 0 or overflows when padded.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACL_ERROR_RT_MEMORY_ALLOCATION Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy);

/**
 * @brief Like aclrtMalloc(), with less padding on a device.
 * @param[out] devPtr Receives the address, a multiple of 64, and on the CPU back end of 512. The
 *     caller releases it with aclrtFree().
 * @param[in] size Bytes, at least 1.
 * @param[in] policy Which pages to take.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM The pointer is NULL, or `size` is 0 or overflows when padded.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACL_ERROR_RT_MEMORY_ALLOCATION Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtMallocAlign32(void** devPtr, size_t size,
                                                aclrtMemMallocPolicy policy);

/**
 * @brief Releases device memory at once, without waiting for any stream.
 * @param[in] devPtr An address from aclrtMalloc() or aclrtMallocAlign32().
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM It is NULL, or not the start of a live device block.
 * @retval ACL_ERROR_RT_PARAM_INVALID Strict mode: queued work still uses the block.
 */
ACL_FUNC_VISIBILITY aclError aclrtFree(void* devPtr);

/**
 * @brief Allocates pinned host memory, with undefined content.
 * @param[out] hostPtr Receives the address, a multiple of 64. The caller releases it with
 *     aclrtFreeHost().
 * @param[in] size Bytes, at least 1.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM The pointer is NULL, or `size` is 0 or overflows when padded.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACL_ERROR_RT_MEMORY_ALLOCATION Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtMallocHost(void** hostPtr, size_t size);

/**
 * @brief Releases pinned host memory at once, without waiting for any stream.
 * @param[in] hostPtr An address from aclrtMallocHost().
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM It is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID It is not the start of a live pinned block or, in strict mode,
 *     queued work still uses the block.
 */
ACL_FUNC_VISIBILITY aclError aclrtFreeHost(void* hostPtr);

/**
 * @brief Copies bytes now, without waiting for any stream.
 * @param[out] dst Where to write.
 * @param[in] destMax Bytes available at `dst`.
 * @param[in] src What to read.
 * @param[in] count Bytes to copy. 0 succeeds whatever the other arguments are.
 * @param[in] kind The direction, #ACL_MEMCPY_HOST_TO_HOST to #ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM A pointer is NULL, or `kind` is out of range.
 * @retval ACL_ERROR_RT_PARAM_INVALID `count` exceeds `destMax`, a range leaves its block or, in
 *     strict mode, the copy races with queued work.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                                         aclrtMemcpyKind kind);

/**
 * @brief Queues a copy of bytes on a stream.
 *
 * With host memory that is not pinned, it waits for the stream and copies before it returns.
 *
 * @param[out] dst Where to write.
 * @param[in] destMax Bytes available at `dst`.
 * @param[in] src What to read.
 * @param[in] count Bytes to copy. 0 succeeds whatever the other arguments are.
 * @param[in] kind The direction, #ACL_MEMCPY_HOST_TO_HOST to #ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE.
 * @param[in] stream A stream, or NULL for the default stream.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM A pointer is NULL, or `kind` is out of range.
 * @retval ACL_ERROR_RT_PARAM_INVALID `count` exceeds `destMax`, a range leaves its block or, in
 *     strict mode, the copy races with queued work.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACL_ERROR_RT_FEATURE_NOT_SUPPORT `kind` is #ACL_MEMCPY_HOST_TO_HOST.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` is not a live stream.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src,
                                              size_t count, aclrtMemcpyKind kind,
                                              aclrtStream stream);

/**
 * @brief Copies rows of bytes between host and device now, without waiting for any stream.
 * @param[out] dst Where to write.
 * @param[in] dpitch Bytes from one row of `dst` to the next.
 * @param[in] src What to read.
 * @param[in] spitch Bytes from one row of `src` to the next.
 * @param[in] width Bytes in a row, at most 5,000,000. 0 succeeds.
 * @param[in] height Rows, at most 5,242,880. 0 succeeds.
 * @param[in] kind #ACL_MEMCPY_HOST_TO_DEVICE, #ACL_MEMCPY_DEVICE_TO_HOST or #ACL_MEMCPY_DEFAULT.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM A pointer is NULL, `width` exceeds a pitch, or `kind` is out of
 *     range.
 * @retval ACL_ERROR_RT_FEATURE_NOT_SUPPORT `kind` is #ACL_MEMCPY_DEVICE_TO_DEVICE.
 * @retval ACL_ERROR_RT_PARAM_INVALID A size is above its limit, a range leaves its block or, in
 *     strict mode, the copy races with queued work.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch,
                                           size_t width, size_t height, aclrtMemcpyKind kind);

/**
 * @brief Fills bytes now, without waiting for any stream.
 * @param[out] devPtr Device or pinned memory.
 * @param[in] maxCount Bytes available at `devPtr`.
 * @param[in] value Its low byte is written.
 * @param[in] count Bytes to fill. 0 succeeds whatever the other arguments are.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `devPtr` is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID `count` exceeds `maxCount`, the range leaves its block or, in
 *     strict mode, the memory is neither device nor pinned, or the fill races with queued work.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value,
                                         size_t count);

/**
 * @brief Queues a fill of bytes on a stream.
 * @param[out] devPtr Device or pinned memory.
 * @param[in] maxCount Bytes available at `devPtr`.
 * @param[in] value Its low byte is written.
 * @param[in] count Bytes to fill. 0 succeeds whatever the other arguments are.
 * @param[in] stream A stream, or NULL for the default stream.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `devPtr` is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID `count` exceeds `maxCount`, the range leaves its block or, in
 *     strict mode, the memory is neither device nor pinned, or the fill races with queued work.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `stream` is not a live stream.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value,
                                              size_t count, aclrtStream stream);

/**
 * @brief Measures device memory: that of the host on the CPU back end.
 * @param[in] attr The kind of memory.
 * @param[out] free Receives the unused bytes. On the CPU, caches that can be reclaimed count.
 * @param[out] total Receives all bytes.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM A pointer is NULL.
 * @retval ACL_ERROR_RT_INVALID_MEMORY_TYPE `attr` is out of range.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total);

/**
 * @brief Gives the unit in which physical memory is allocated and mapped: 2 MiB on the CPU.
 * @param[in] prop The kind of memory.
 * @param[in] option Which granularity.
 * @param[out] granularity Receives it, in bytes.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM A pointer is NULL, or `option` or a field of `prop` is unknown.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID There is no such device.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop,
                                                              aclrtMemGranularityOptions option,
                                                              size_t* granularity);

/**
 * @brief Allocates physical memory, with undefined content.
 * @param[out] handle Receives it. The caller releases it with aclrtFreePhysical().
 * @param[in] size Bytes, at least 1. It is rounded up to the granularity.
 * @param[in] prop The kind of memory.
 * @param[in] flags 0.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM A pointer is NULL, `size` is 0, or `flags` or a field of `prop`
 *     is unknown.
 * @retval ACL_ERROR_RT_INVALID_DEVICEID There is no such device.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACL_ERROR_RT_MEMORY_ALLOCATION Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                                                 const aclrtPhysicalMemProp* prop, uint64_t flags);

/**
 * @brief Releases physical memory. If it is mapped, it lasts until aclrtUnmapMem().
 * @param[in] handle From aclrtMallocPhysical().
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `handle` is NULL.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `handle` is not live physical memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtFreePhysical(aclrtDrvMemHandle handle);

/**
 * @brief Reserves device addresses, with no memory behind them.
 * @param[out] virPtr Receives the first, a multiple of the granularity. The caller releases them
 *     with aclrtReleaseMemAddress().
 * @param[in] size Bytes, at least 1. It is rounded up to the granularity.
 * @param[in] alignment 0, or a divisor of the granularity.
 * @param[in] expectPtr NULL.
 * @param[in] flags 0, or 1 for huge pages.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `virPtr` is NULL, or another argument is not as described.
 * @retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.
 * @retval ACL_ERROR_RT_MEMORY_ALLOCATION Out of addresses or memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment,
                                                    void* expectPtr, uint64_t flags);

/**
 * @brief Releases reserved addresses.
 * @param[in] virPtr An address from aclrtReserveMemAddress().
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `virPtr` is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID It is not the start of a live reservation, or a part of that
 *     is still mapped.
 */
ACL_FUNC_VISIBILITY aclError aclrtReleaseMemAddress(void* virPtr);

/**
 * @brief Puts physical memory behind reserved addresses, which makes them device memory.
 *
 * A tensor, a copy or a fill may span adjacent mappings of one reservation.
 *
 * @param[in] virPtr A reserved address, and a multiple of the granularity.
 * @param[in] size The size of the physical memory.
 * @param[in] offset 0.
 * @param[in] handle The physical memory. It keeps its content from one mapping to the next.
 * @param[in] flags 0.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `virPtr` or `handle` is NULL, or `offset` or `flags` is not 0.
 * @retval ACL_ERROR_RT_INVALID_HANDLE `handle` is not live physical memory.
 * @retval ACL_ERROR_RT_PARAM_INVALID `size` is wrong, or the addresses are misaligned, not all in
 *     one reservation, or mapped already.
 * @retval ACL_ERROR_FEATURE_UNSUPPORTED The physical memory is mapped already.
 * @retval ACL_ERROR_RT_MEMORY_ALLOCATION Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtMapMem(void* virPtr, size_t size, size_t offset,
                                         aclrtDrvMemHandle handle, uint64_t flags);

/**
 * @brief Undoes one aclrtMapMem() at once, without waiting for any stream.
 * @param[in] virPtr The address that it was given.
 * @retval ACL_SUCCESS Done.
 * @retval ACL_ERROR_INVALID_PARAM `virPtr` is NULL.
 * @retval ACL_ERROR_RT_PARAM_INVALID It is not the start of a mapping or, in strict mode, queued
 *     work still uses the mapping.
 * @retval ACL_ERROR_RT_MEMORY_ALLOCATION Out of memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtUnmapMem(void* virPtr);

#ifdef __cplusplus
}
#endif

#endif
