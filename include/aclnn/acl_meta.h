/**
 * @file
 * @brief Descriptors of tensors, scalars, lists and arrays, and executors.
 *
 * Handles are opaque numbers, not addresses. Threads may read a handle at the same time, but none
 * may use one while another changes or destroys it. A refused call leaves a message for
 * aclGetRecentErrMsg(). The codes listed are those of the CPU back end; the NPU back end hands out
 * the vendor's descriptors and returns the vendor's codes.
 */
#ifndef OPENACLNN_ACLNN_ACL_META_H
#define OPENACLNN_ACLNN_ACL_META_H

#include <stdbool.h>

#include "../acl/acl_base.h"
#include "opdev/op_errno.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifndef ACLNN_META
/** The guard under which the vendor's headers declare the types below. */
#define ACLNN_META

/** The result of a descriptor or operator call: #ACLNN_SUCCESS or an `ACLNN_ERR_` code. */
typedef int32_t aclnnStatus;

/** Describes a strided view of memory, which it does not own. */
typedef struct aclTensor aclTensor;

/** A sequence of tensors, which it owns. */
typedef struct aclTensorList aclTensorList;

/** One number and its type. */
typedef struct aclScalar aclScalar;

/** A sequence of scalars, which it owns. */
typedef struct aclScalarList aclScalarList;

/** A sequence of `int64_t`. */
typedef struct aclIntArray aclIntArray;

/** A sequence of `float`. */
typedef struct aclFloatArray aclFloatArray;

/** A sequence of `bool`. */
typedef struct aclBoolArray aclBoolArray;

/** A planned operator call: made by phase one, run by phase two. */
typedef struct aclOpExecutor aclOpExecutor;

#ifdef __cplusplus
/** Another name for #ACLNN_SUCCESS. Left out of C, where so short a name would clash. */
constexpr aclnnStatus OK = 0;
#endif
#endif

/**
 * @brief Creates a tensor descriptor. The arrays are copied; operators validate the values.
 * @param[in] viewDims The extent of each axis.
 * @param[in] viewDimsNum The rank, at most 25.
 * @param[in] dataType The type of the elements.
 * @param[in] stride Elements from one position to the next on each axis, of any sign, or NULL for
 *     row-major.
 * @param[in] offset Elements from `tensorData` to the first element.
 * @param[in] format The format, usually #ACL_FORMAT_ND.
 * @param[in] storageDims Extents whose product is the number of elements at `tensorData`.
 * @param[in] storageDimsNum Their count, at most 25. With 0 the storage has no stated end.
 * @param[in] tensorData The start of the storage, borrowed. May be NULL until an address is bound.
 * @return The descriptor, which the caller releases with aclDestroyTensor() or hands to one list.
 *     NULL if dims are NULL with a count above 0, a count is above 25, or memory runs out.
 */
ACL_FUNC_VISIBILITY aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum,
                                               aclDataType dataType, const int64_t* stride,
                                               int64_t offset, aclFormat format,
                                               const int64_t* storageDims, uint64_t storageDimsNum,
                                               void* tensorData);

/**
 * @brief Describes a tensor anew. Existing executors do not change.
 *
 * Dims that are NULL or have a count of 0, and NULL data, keep their old values.
 *
 * @param[in,out] tensor The tensor.
 * @param[in] viewDims The extent of each axis.
 * @param[in] viewDimsNum The rank, at most 25.
 * @param[in] dataType The type of the elements.
 * @param[in] stride Elements from one position to the next on each axis, of any sign, or NULL for
 *     row-major.
 * @param[in] offset Elements from `tensorData` to the first element.
 * @param[in] format The format, usually #ACL_FORMAT_ND.
 * @param[in] storageDims Extents whose product is the number of elements at `tensorData`.
 * @param[in] storageDimsNum Their count, at most 25. With 0 the storage has no stated end.
 * @param[in] tensorData The start of the storage, borrowed. May be NULL until an address is bound.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR `tensor` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor, or a count is above 25.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims,
                                              uint64_t viewDimsNum, aclDataType dataType,
                                              const int64_t* stride, int64_t offset,
                                              aclFormat format, const int64_t* storageDims,
                                              uint64_t storageDimsNum, void* tensorData);

/**
 * @brief Destroys a tensor descriptor, never its data.
 * @param[in] tensor The tensor, or NULL.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyTensor(const aclTensor* tensor);

/**
 * @brief Creates a list, which takes over its members.
 * @param[in] value The members; the array is copied. NULL gives an empty list.
 * @param[in] size Their count.
 * @return The list, which the caller releases with aclDestroyTensorList(). NULL if memory runs out,
 *     and then the members are still the caller's.
 */
ACL_FUNC_VISIBILITY aclTensorList* aclCreateTensorList(const aclTensor* const* value,
                                                       uint64_t size);

/**
 * @brief Destroys a list and its members.
 * @param[in] array The list, or NULL.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_INVALID It is not a live list; or a member was gone already or listed
 *     twice, in which case all the rest is destroyed.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyTensorList(const aclTensorList* array);

/**
 * @brief Counts the members of a list.
 * @param[in] tensorList The list.
 * @param[out] size Receives the count.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID It is not a live list.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList,
                                                     uint64_t* size);

/**
 * @brief Gives the extents of a tensor to C++. Other languages use openaclnnGetViewShape().
 * @param[in] tensor The tensor.
 * @param[out] viewDims Receives a new array, which the caller releases with `delete[]`.
 * @param[out] viewDimsNum Receives its length.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims,
                                                uint64_t* viewDimsNum);

/**
 * @brief Gives the storage dims of a tensor to C++. Other languages use openaclnnGetStorageShape().
 * @param[in] tensor The tensor.
 * @param[out] storageDims Receives a new array, which the caller releases with `delete[]`.
 * @param[out] storageDimsNum Receives its length.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims,
                                                   uint64_t* storageDimsNum);

/**
 * @brief Gives the strides of a tensor to C++. Other languages use openaclnnGetViewStrides().
 * @param[in] tensor The tensor.
 * @param[out] stridesValue Receives a new array, which the caller releases with `delete[]`.
 * @param[out] stridesNum Receives its length.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor.
 * @retval ACLNN_ERR_INNER Out of memory.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue,
                                                  uint64_t* stridesNum);

/**
 * @brief Gives the offset of a tensor.
 * @param[in] tensor The tensor.
 * @param[out] offset Receives it, in elements.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);

/**
 * @brief Gives the format of a tensor.
 * @param[in] tensor The tensor.
 * @param[out] format Receives it, or #ACL_FORMAT_UNDEFINED for an unknown value.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);

/**
 * @brief Gives the data type of a tensor.
 * @param[in] tensor The tensor.
 * @param[out] dataType Receives it, or #ACL_DT_UNDEFINED for an unknown value.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType);

/**
 * @brief Gives the start of a tensor's storage, without the offset.
 * @param[in] tensor The tensor.
 * @param[out] addr Receives it.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr);

/**
 * @brief Points a tensor at other storage. Existing executors do not change.
 * @param[in,out] tensor The tensor.
 * @param[in] addr The new start of the storage, borrowed. May be NULL.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR `tensor` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `tensor` is not a live tensor.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr);

/**
 * @brief Creates a scalar. The value is copied.
 * @param[in] value One element of that type, in host memory.
 * @param[in] dataType Any type but STRING, INT4, UINT1 and COMPLEX32.
 * @return The descriptor, which the caller releases with aclDestroyScalar() or hands to one list.
 *     NULL if `value` is NULL, the type is not supported, or memory runs out.
 */
ACL_FUNC_VISIBILITY aclScalar* aclCreateScalar(void* value, aclDataType dataType);

/**
 * @brief Destroys a scalar.
 * @param[in] scalar It may be NULL.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_INVALID `scalar` is not alive.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyScalar(const aclScalar* scalar);

/**
 * @brief Creates a list that owns the given scalars.
 * @param[in] value The members, whose handles are copied. NULL gives an empty list.
 * @param[in] size Their count.
 * @return The list, which the caller releases with aclDestroyScalarList(). NULL if memory runs out.
 */
ACL_FUNC_VISIBILITY aclScalarList* aclCreateScalarList(const aclScalar* const* value,
                                                       uint64_t size);

/**
 * @brief Destroys a list of scalars, and its members.
 * @param[in] array It may be NULL.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_INVALID `array` is not alive, or a member was destroyed already or is
 *     listed twice. The other members are destroyed.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyScalarList(const aclScalarList* array);

/**
 * @brief Gives the length of an ::aclScalarList.
 * @param[in] scalarList The descriptor.
 * @param[out] size Receives it.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `scalarList` is not alive.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList,
                                                     uint64_t* size);

/**
 * @brief Creates an array of integers.
 * @param[in] value The values, which are copied. NULL gives an empty array.
 * @param[in] size Their count.
 * @return The array, which the caller releases with aclDestroyIntArray(). NULL if memory runs out.
 */
ACL_FUNC_VISIBILITY aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size);

/**
 * @brief Destroys an array of integers.
 * @param[in] array It may be NULL.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_INVALID `array` is not alive.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyIntArray(const aclIntArray* array);

/**
 * @brief Gives the length of an ::aclIntArray.
 * @param[in] array The descriptor.
 * @param[out] size Receives it.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `array` is not alive.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size);

/**
 * @brief Creates an array of floats.
 * @param[in] value The values, which are copied. NULL gives an empty array.
 * @param[in] size Their count.
 * @return The array, which the caller releases with aclDestroyFloatArray(). NULL if memory runs
 *     out.
 */
ACL_FUNC_VISIBILITY aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size);

/**
 * @brief Destroys an array of floats.
 * @param[in] array It may be NULL.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_INVALID `array` is not alive.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);

/**
 * @brief Gives the length of an ::aclFloatArray.
 * @param[in] array The descriptor.
 * @param[out] size Receives it.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `array` is not alive.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size);

/**
 * @brief Creates an array of booleans.
 * @param[in] value The values, which are copied. NULL gives an empty array.
 * @param[in] size Their count.
 * @return The array, which the caller releases with aclDestroyBoolArray(). NULL if memory runs out.
 */
ACL_FUNC_VISIBILITY aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size);

/**
 * @brief Destroys an array of booleans.
 * @param[in] array It may be NULL.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_INVALID `array` is not alive.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);

/**
 * @brief Gives the length of an ::aclBoolArray.
 * @param[in] array The descriptor.
 * @param[out] size Receives it.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_PARAM_NULLPTR An argument is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID `array` is not alive.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size);

/**
 * @brief Lets an executor outlive its launches. The caller then releases it with
 * aclDestroyAclOpExecutor().
 * @param[in,out] executor An executor that no launch has consumed.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_INNER_NULLPTR `executor` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID It is not a live executor.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);

/**
 * @brief Destroys a repeatable executor, or one that was never launched. Queued work still runs.
 * @param[in] executor The executor.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_INNER_NULLPTR `executor` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID It is not a live executor.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);

/**
 * @brief Points an input of an executor at other storage.
 *
 * If phase one was given the descriptor, every operand made from it is rebound; otherwise the
 * position picks the operand. The descriptor takes the address too.
 *
 * @param[in,out] executor The executor.
 * @param[in] index A position among the inputs, with lists flattened. `selfRef` is input 0 and
 *     output 0, and counts once.
 * @param[in,out] tensor The descriptor of the operand.
 * @param[in] addr The new start of the storage, borrowed.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_INNER_NULLPTR `executor` or `tensor` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID A handle is not a live one, or `index` is out of range.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index,
                                                      aclTensor* tensor, void* addr);

/**
 * @brief Points a member of an input list of an executor at other storage.
 *
 * If phase one was given the descriptor, every operand made from it is rebound; otherwise the
 * position picks the operand. The descriptor takes the address too.
 *
 * @param[in,out] executor The executor.
 * @param[in] irIndex The position of a list among the inputs, each list counting once.
 * @param[in] relativeIndex A position in that list.
 * @param[in,out] tensors The list that holds the descriptor of the operand.
 * @param[in] addr The new start of the storage, borrowed.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_INNER_NULLPTR `executor`, `tensors` or the member is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID A handle is not a live one, or a position is out of range or
 *     names no list.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor,
                                                             size_t irIndex, size_t relativeIndex,
                                                             aclTensorList* tensors, void* addr);

/**
 * @brief Points an output of an executor at other storage.
 *
 * If phase one was given the descriptor, every operand made from it is rebound; otherwise the
 * position picks the operand. The descriptor takes the address too.
 *
 * @param[in,out] executor The executor.
 * @param[in] index A position among the outputs, with lists flattened. `selfRef` is input 0 and
 *     output 0, and counts once.
 * @param[in,out] tensor The descriptor of the operand.
 * @param[in] addr The new start of the storage, borrowed.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_INNER_NULLPTR `executor` or `tensor` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID A handle is not a live one, or `index` is out of range.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index,
                                                       aclTensor* tensor, void* addr);

/**
 * @brief Points a member of an output list of an executor at other storage.
 *
 * If phase one was given the descriptor, every operand made from it is rebound; otherwise the
 * position picks the operand. The descriptor takes the address too.
 *
 * @param[in,out] executor The executor.
 * @param[in] irIndex The position of a list among the outputs, each list counting once.
 * @param[in] relativeIndex A position in that list.
 * @param[in,out] tensors The list that holds the descriptor of the operand.
 * @param[in] addr The new start of the storage, borrowed.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_INNER_NULLPTR `executor`, `tensors` or the member is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID A handle is not a live one, or a position is out of range or
 *     names no list.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor,
                                                              size_t irIndex, size_t relativeIndex,
                                                              aclTensorList* tensors, void* addr);

/**
 * @brief Points an operand of an executor at other storage.
 *
 * If phase one was given the descriptor, every operand made from it is rebound; otherwise the
 * position picks the operand. The descriptor takes the address too.
 *
 * @param[in,out] executor The executor.
 * @param[in] index A position among the inputs and then the outputs, with lists flattened.
 *     `selfRef` is input 0 and output 0, and counts once.
 * @param[in,out] tensor The descriptor of the operand.
 * @param[in] addr The new start of the storage, borrowed.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_INNER_NULLPTR `executor` or `tensor` is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID A handle is not a live one, or `index` is out of range.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index,
                                                 aclTensor* tensor, void* addr);

/**
 * @brief Points a member of a list of an executor at other storage.
 *
 * If phase one was given the descriptor, every operand made from it is rebound; otherwise the
 * position picks the operand. The descriptor takes the address too.
 *
 * @param[in,out] executor The executor.
 * @param[in] irIndex The position of a list among the inputs and then the outputs, each list
 *     counting once.
 * @param[in] relativeIndex A position in that list.
 * @param[in,out] tensors The list that holds the descriptor of the operand.
 * @param[in] addr The new start of the storage, borrowed.
 * @retval ACLNN_SUCCESS Done.
 * @retval ACLNN_ERR_INNER_NULLPTR `executor`, `tensors` or the member is NULL.
 * @retval ACLNN_ERR_PARAM_INVALID A handle is not a live one, or a position is out of range or
 *     names no list.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                                        size_t relativeIndex,
                                                        aclTensorList* tensors, void* addr);

/** @copydoc aclSetInputTensorAddr */
ACL_FUNC_VISIBILITY aclnnStatus AclSetInputTensorAddr(aclOpExecutor* executor, size_t index,
                                                      aclTensor* tensor, void* addr);

/** @copydoc aclSetDynamicInputTensorAddr */
ACL_FUNC_VISIBILITY aclnnStatus AclSetDynamicInputTensorAddr(aclOpExecutor* executor,
                                                             size_t irIndex, size_t relativeIndex,
                                                             aclTensorList* tensors, void* addr);

/** @copydoc aclSetOutputTensorAddr */
ACL_FUNC_VISIBILITY aclnnStatus AclSetOutputTensorAddr(aclOpExecutor* executor, size_t index,
                                                       aclTensor* tensor, void* addr);

/** @copydoc aclSetDynamicOutputTensorAddr */
ACL_FUNC_VISIBILITY aclnnStatus AclSetDynamicOutputTensorAddr(aclOpExecutor* executor,
                                                              size_t irIndex, size_t relativeIndex,
                                                              aclTensorList* tensors, void* addr);

/** @copydoc aclSetTensorAddr */
ACL_FUNC_VISIBILITY aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index,
                                                 aclTensor* tensor, void* addr);

/** @copydoc aclSetDynamicTensorAddr */
ACL_FUNC_VISIBILITY aclnnStatus AclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                                        size_t relativeIndex,
                                                        aclTensorList* tensors, void* addr);

#ifdef __cplusplus
}
#endif

#endif
