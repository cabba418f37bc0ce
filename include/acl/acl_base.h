/**
 * @file
 * @brief Basic types, data types and formats, and the text of recent errors.
 *
 * Every enum of the API has a `_FORCE_INT32` member. It is no valid value: it makes every 32-bit
 * number a legal member, so that an unknown one can reach validation without undefined behaviour.
 */
#ifndef OPENACLNN_ACL_ACL_BASE_H
#define OPENACLNN_ACL_ACL_BASE_H

#include <stddef.h>
#include <stdint.h>

#include "error_codes/acl_error_codes.h"
#include "error_codes/rt_error_codes.h"

#ifndef ACL_FUNC_VISIBILITY
/** Marks a function that the library exports. */
#define ACL_FUNC_VISIBILITY __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** The result of a runtime call: #ACL_SUCCESS or an `ACL_ERROR_` code. */
typedef int aclError;

/** The bits of an IEEE 754 half-precision number. */
typedef uint16_t aclFloat16;

/** An ordered queue of work. NULL names the default stream of the current context. */
typedef void* aclrtStream;

/** A marker in a stream, for waiting and timing. */
typedef void* aclrtEvent;

/** A device and a default stream, which a thread makes current. */
typedef void* aclrtContext;

/** The type of a tensor's elements. */
typedef enum aclDataType {
  ACL_DT_UNDEFINED = -1, /**< No type. */
  ACL_FLOAT = 0, /**< IEEE 754 single precision. */
  ACL_FLOAT16 = 1, /**< IEEE 754 half precision. */
  ACL_INT8 = 2, /**< Signed 8-bit integer. */
  ACL_INT32 = 3, /**< Signed 32-bit integer. */
  ACL_UINT8 = 4, /**< Unsigned 8-bit integer. */
  ACL_INT16 = 6, /**< Signed 16-bit integer. */
  ACL_UINT16 = 7, /**< Unsigned 16-bit integer. */
  ACL_UINT32 = 8, /**< Unsigned 32-bit integer. */
  ACL_INT64 = 9, /**< Signed 64-bit integer. */
  ACL_UINT64 = 10, /**< Unsigned 64-bit integer. */
  ACL_DOUBLE = 11, /**< IEEE 754 double precision. */
  ACL_BOOL = 12, /**< One byte, true unless it is 0. */
  ACL_STRING = 13, /**< Text, of no fixed size. */
  ACL_COMPLEX64 = 16, /**< Two #ACL_FLOAT, the real part first. */
  ACL_COMPLEX128 = 17, /**< Two #ACL_DOUBLE, the real part first. */
  ACL_BF16 = 27, /**< The upper 16 bits of an #ACL_FLOAT. */
  ACL_INT4 = 29, /**< Signed 4-bit integer. */
  ACL_UINT1 = 30, /**< One bit. */
  ACL_COMPLEX32 = 33, /**< Two #ACL_FLOAT16, the real part first. */
  ACL_HIFLOAT8 = 34, /**< 8-bit float in the HiFloat8 encoding. */
  ACL_FLOAT8_E5M2 = 35, /**< 8-bit float: 5 exponent bits, 2 mantissa bits. */
  ACL_FLOAT8_E4M3FN = 36, /**< 8-bit float: 4 exponent bits, 3 mantissa bits, no infinity. */
  ACL_FLOAT8_E8M0 = 37, /**< 8-bit power of two. */
  ACL_FLOAT6_E3M2 = 38, /**< 6-bit float: 3 exponent bits, 2 mantissa bits. */
  ACL_FLOAT6_E2M3 = 39, /**< 6-bit float: 2 exponent bits, 3 mantissa bits. */
  ACL_FLOAT4_E2M1 = 40, /**< 4-bit float, two to a byte: 2 exponent bits, 1 mantissa bit. */
  ACL_FLOAT4_E1M2 = 41, /**< 4-bit float, two to a byte: 1 exponent bit, 2 mantissa bits. */
  ACL_DT_FORCE_INT32 = 0x7fffffff /**< Not a type. */
} aclDataType;

/**
 * A tensor's format. Operators treat the plain ones alike and refuse the tiled ones, except that a
 * matrix product takes a weight in #ACL_FORMAT_FRACTAL_NZ.
 */
typedef enum aclFormat {
  ACL_FORMAT_UNDEFINED = -1, /**< No format. */
  ACL_FORMAT_NCHW = 0, /**< Plain: batch, channel, height, width. */
  ACL_FORMAT_NHWC = 1, /**< Plain: batch, height, width, channel. */
  ACL_FORMAT_ND = 2, /**< Plain, with no meaning given to the axes. */
  ACL_FORMAT_NC1HWC0 = 3, /**< Tiled by channel. */
  ACL_FORMAT_FRACTAL_Z = 4, /**< Tiled convolution weights. */
  ACL_FORMAT_NC1HWC0_C04 = 12, /**< Tiled by four channels. */
  ACL_FORMAT_HWCN = 16, /**< Plain: height, width, channel, batch. */
  ACL_FORMAT_NDHWC = 27, /**< Plain: batch, depth, height, width, channel. */
  ACL_FORMAT_FRACTAL_NZ = 29, /**< Tiled matrix. */
  ACL_FORMAT_NCDHW = 30, /**< Plain: batch, channel, depth, height, width. */
  ACL_FORMAT_NDC1HWC0 = 32, /**< Tiled by channel, with depth. */
  ACL_FRACTAL_Z_3D = 33, /**< Tiled convolution weights, with depth. */
  ACL_FORMAT_NC = 35, /**< Plain: batch, channel. */
  ACL_FORMAT_NCL = 47, /**< Plain: batch, channel, length. */
  ACL_FORMAT_FRACTAL_NZ_C0_16 = 50, /**< Tiled matrix, tiles 16 wide. */
  ACL_FORMAT_FRACTAL_NZ_C0_32 = 51, /**< Tiled matrix, tiles 32 wide. */
  ACL_FORMAT_FRACTAL_NZ_C0_2 = 52, /**< Tiled matrix, tiles 2 wide. */
  ACL_FORMAT_FRACTAL_NZ_C0_4 = 53, /**< Tiled matrix, tiles 4 wide. */
  ACL_FORMAT_FRACTAL_NZ_C0_8 = 54, /**< Tiled matrix, tiles 8 wide. */
  ACL_FORMAT_FORCE_INT32 = 0x7fffffff /**< Not a format. */
} aclFormat;

/**
 * @brief Takes the messages that this thread's refused calls have left.
 *
 * Messages pile up, one to a line and oldest first, until they are read; the newest 4 kB are kept.
 * A new one replaces those that the program has passed over: those from before a launch that
 * succeeded, and those up to a repeated aclInit() or a question about a missing context.
 *
 * @return The text, which the library owns until this thread calls this function again, or NULL if
 *         there is none.
 */
ACL_FUNC_VISIBILITY const char* aclGetRecentErrMsg(void);

/**
 * @brief Names the chip.
 * @return A string that lives as long as the process. On the CPU back end it is `OPENACLNN_SOC`, or
 *         else `OPENACLNN_SOC_NAME`, or else "CPU". NULL if a device cannot be asked.
 */
ACL_FUNC_VISIBILITY const char* aclrtGetSocName(void);

/**
 * @brief Gives the size of a data type as the vendor's runtime does.
 * @param[in] dataType Any value.
 * @return Bytes per element: 0 for #ACL_STRING and #ACL_DT_UNDEFINED, 1 for #ACL_INT4 and
 *         #ACL_UINT1, and 8 for the 6-bit and 4-bit floats and for unknown values.
 */
ACL_FUNC_VISIBILITY size_t aclDataTypeSize(aclDataType dataType);

/**
 * @brief Rounds to half precision, to nearest-even and saturating.
 * @param[in] value Any number.
 * @return Its bits. Overflow, infinity and NaN give 0x7BFF with the sign of `value`.
 */
ACL_FUNC_VISIBILITY aclFloat16 aclFloatToFloat16(float value);

/**
 * @brief Widens half precision, with no infinity or NaN.
 * @param[in] value Any bits.
 * @return The exact value. The highest exponent counts like any other, so 0x7C00 gives 65536.
 */
ACL_FUNC_VISIBILITY float aclFloat16ToFloat(aclFloat16 value);

#ifdef __cplusplus
}
#endif

#endif
