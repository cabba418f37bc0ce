/**
 * @file
 * @brief Any operator in one call, on arrays of the host or of the device.
 *
 * This is the layer for other languages. It needs no set-up, no descriptors and no workspace, on
 * any back end. Any thread may call any function, but none may use a buffer or a stream while
 * another destroys it.
 *
 * Each function returns a status and describes a failure in its last argument. It leaves nothing
 * for aclGetRecentErrMsg(), so a task may move between threads. A function keeps no pointer that it
 * was given.
 */
#ifndef OPENACLNN_OPENACLNN_RUN_H
#define OPENACLNN_OPENACLNN_RUN_H

#include "openaclnn.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The size of the message in an ::openaclnnError. */
#define OPENACLNN_MESSAGE_SIZE 1024

/** Memory of the device, which knows the streams that have work queued on it. */
typedef struct openaclnnBuffer openaclnnBuffer;

/** An ordered queue of work, which keeps what that work needs. */
typedef struct openaclnnStream openaclnnStream;

/** Why a call failed. A call that succeeds leaves it as it is. */
typedef struct openaclnnError {
  int32_t status; /**< What the call returned. */
  openaclnnErrorKind kind; /**< What was wrong. */
  char message[OPENACLNN_MESSAGE_SIZE]; /**< Names the function and the cause, and ends in a 0. */
} openaclnnError;

/** A strided view of a buffer, or of the host's memory. */
typedef struct openaclnnArray {
  openaclnnBuffer* buffer; /**< The buffer that holds it, or NULL for the host's memory. */
  void* data; /**< Where `offset` counts from, if there is no `buffer`. */
  int64_t offset; /**< Elements from `data` or the buffer's start, to the one with all indices 0. */
  const int64_t* shape; /**< `rank` extents. */
  const int64_t* strides; /**< `rank` steps in elements, of any sign; or NULL for row-major. */
  int32_t rank; /**< From 0 to #OPENACLNN_MAX_RANK. */
  aclDataType dtype; /**< The type of its elements. */
} openaclnnArray;

/** Which fields of an ::openaclnnNumber hold its value. */
typedef enum openaclnnNumberKind {
  OPENACLNN_NUMBER_INTEGER = 0, /**< `integer`. */
  OPENACLNN_NUMBER_UNSIGNED = 1, /**< The bits of `integer`, as a `uint64_t`. */
  OPENACLNN_NUMBER_BOOL = 2, /**< Whether `integer` is other than 0. */
  OPENACLNN_NUMBER_REAL = 3, /**< `real`. */
  OPENACLNN_NUMBER_COMPLEX = 4, /**< `real` and `imaginary`. */
  OPENACLNN_NUMBER_FORCE_INT32 = -0x7fffffff - 1 /**< Not a value. */
} openaclnnNumberKind;

/** A number. One that its parameter's type cannot hold is refused, but a `float` is rounded. */
typedef struct openaclnnNumber {
  openaclnnNumberKind kind; /**< What it is. */
  int64_t integer; /**< An integer, a truth value or an ::aclDataType. */
  double real; /**< A real number, or the real part. */
  double imaginary; /**< The imaginary part. */
} openaclnnNumber;

/** The type and the shape of a result. */
typedef struct openaclnnForm {
  aclDataType dtype; /**< `ACL_DT_UNDEFINED` for an optional output that the call turns off. */
  int32_t rank; /**< How many entries of `shape` count. */
  int64_t shape[OPENACLNN_MAX_RANK]; /**< The extents. */
} openaclnnForm;

/**
 * The argument for one parameter of an operator. At most one of `arrays`, `numbers` and `text` is
 * set. With none, an optional parameter is absent, and a required list is empty.
 */
typedef struct openaclnnArgument {
  const openaclnnArray* arrays; /**< For a tensor, or a list of them. */
  const openaclnnNumber* numbers; /**< For a number, a data type, a scalar, or several of those. */
  const char* text; /**< For a string. It ends in a 0. */
  uint64_t count; /**< How many `arrays`, `numbers` or `forms` there are: 1 unless it is a list. */
  openaclnnForm* forms; /**< For an output: NULL, or where to describe its results. */
} openaclnnArgument;

/**
 * @brief Plans an operator, gives it a workspace, and launches it.
 *
 * The rules are those of the operator's two functions, except for the Foreach operators. The
 * members of their lists may differ in type, and ForeachCopy casts between floating types. It and
 * ForeachSubScalar need outputs of the shapes of the inputs.
 *
 * Where the back end needs that, arrays of the host are copied to the device, and the elements of
 * outputs back. They are no longer needed once this returns. The call first waits for the work of
 * other streams that it would race with on a buffer.
 *
 * The work has run when this returns, unless there is a `stream`, every output is in a buffer, and
 * no shape depends on the data. An output that has `forms` receives its shape there. Where that
 * depends on the data, the result is packed from the output's start.
 *
 * @param[in] name The operator, without "aclnn": "Softmax".
 * @param[in] arguments One for each parameter of its phase one before `workspaceSize`.
 * @param[in] count How many those are.
 * @param[in] stream Where to queue the work, or NULL.
 * @param[out] error Receives the cause of a failure. May be NULL.
 * @return 0, or the status of what failed, which may be earlier work that the call waited for. A
 *     refused call has written nothing. If memory runs out or the device fails, a call on lists of
 *     mixed types may have written their first members.
 */
ACL_FUNC_VISIBILITY aclError openaclnnRun(const char* name, const openaclnnArgument* arguments,
                                          uint64_t count, openaclnnStream* stream,
                                          openaclnnError* error);

/**
 * @brief Tells the shapes and types that the outputs of a call would have in PyTorch.
 *
 * It describes each output that has `forms` and no `arrays`. It reads no array's data. Where a
 * shape depends on the data, it gives one with room for any result.
 *
 * @param[in] name As for openaclnnRun().
 * @param[in] arguments The same.
 * @param[in] count The same.
 * @param[out] error Receives the cause of a failure. May be NULL.
 * @return 0, or the status that the call would be refused with. That is #ACLNN_ERR_PARAM_INVALID
 *     too if the inputs do not determine an output.
 */
ACL_FUNC_VISIBILITY aclError openaclnnInferOutputs(const char* name,
                                                   const openaclnnArgument* arguments,
                                                   uint64_t count, openaclnnError* error);

/**
 * @brief Copies the elements of an array into another of the same shape and type, and waits.
 *
 * The two may overlap. Arrays of a 4-bit type must be contiguous runs of whole bytes.
 *
 * @param[in] to The destination, whose gaps are left alone.
 * @param[in] from The source.
 * @param[out] error Receives the cause of a failure. May be NULL.
 * @return 0, or the status of what failed, which may be earlier work on a buffer.
 */
ACL_FUNC_VISIBILITY aclError openaclnnCopy(const openaclnnArray* to, const openaclnnArray* from,
                                           openaclnnError* error);

/**
 * @brief Allocates memory of the device.
 * @param[in] size In bytes. May be 0.
 * @param[in] cleared Whether it is to hold zeros. Otherwise its content is undefined.
 * @param[out] buffer Receives the buffer.
 * @param[out] error Receives the cause of a failure. May be NULL.
 * @return 0, or the status of what failed: #ACL_ERROR_RT_MEMORY_ALLOCATION if there is no room.
 */
ACL_FUNC_VISIBILITY aclError openaclnnCreateBuffer(uint64_t size, bool cleared,
                                                   openaclnnBuffer** buffer, openaclnnError* error);

/**
 * @brief Releases a buffer. It never waits: queued work keeps the memory as long as it needs it.
 * @param[in] buffer The buffer, or NULL.
 * @param[out] error Receives the cause of a failure. May be NULL.
 * @return 0, or #ACLNN_ERR_PARAM_INVALID if it is not a live buffer.
 */
ACL_FUNC_VISIBILITY aclError openaclnnDestroyBuffer(openaclnnBuffer* buffer, openaclnnError* error);

/**
 * @brief Tells where the host can reach a buffer, as it can on the CPU outside strict mode.
 * @param[in] buffer The buffer.
 * @param[out] address Receives its start, or NULL if it is out of the host's reach.
 * @param[out] error Receives the cause of a failure. May be NULL.
 * @return 0, or the status for an argument that is NULL or dead.
 */
ACL_FUNC_VISIBILITY aclError openaclnnGetHostAddress(openaclnnBuffer* buffer, void** address,
                                                     openaclnnError* error);

/**
 * @brief Makes a stream.
 * @param[out] stream Receives it.
 * @param[out] error Receives the cause of a failure. May be NULL.
 * @return 0, or the status of what failed.
 */
ACL_FUNC_VISIBILITY aclError openaclnnCreateStream(openaclnnStream** stream, openaclnnError* error);

/**
 * @brief Waits for the work that has been queued on a stream.
 *
 * The first failure of that work is returned once: by this, by openaclnnDestroyStream(), or by a
 * call on the stream that waits, which then writes nothing. Until then, any other call fails with
 * it too if it reads a buffer that the stream was to write, or writes one that the stream has used.
 *
 * @param[in] stream The stream.
 * @param[out] error Receives the cause of a failure. May be NULL.
 * @return 0, or the status of what failed.
 */
ACL_FUNC_VISIBILITY aclError openaclnnSynchronizeStream(openaclnnStream* stream,
                                                        openaclnnError* error);

/**
 * @brief Waits for a stream, and releases it even if its work has failed.
 * @param[in] stream The stream, or NULL.
 * @param[out] error Receives the cause of a failure. May be NULL.
 * @return 0, or the status of what failed.
 */
ACL_FUNC_VISIBILITY aclError openaclnnDestroyStream(openaclnnStream* stream, openaclnnError* error);

#ifdef __cplusplus
}
#endif

#endif
