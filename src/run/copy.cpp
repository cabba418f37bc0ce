#include "run/copy.h"

#include <array>

#include "backend/addresses.h"
#include "backend/layouts.h"
#include "cpu/dense/assign.h"
#include "run/device.h"
#include "run/execute.h"

namespace openaclnn::runner {
namespace {

// It only gives the two arrays their names.
constexpr Declaration kCopyParameters[] = {{"to", Kind::tensor, Role::output},
                                           {"from", Kind::tensor}};
constexpr Operator kCopy = {"openaclnnCopy", kCopyParameters, {ACL_UINT8},
                            nullptr,         nullptr,         nullptr};

std::array<openaclnnArgument, 2> pair_of(const openaclnnArray& to, const openaclnnArray& from) {
  return {{{&to, nullptr, nullptr, 1, nullptr}, {&from, nullptr, nullptr, 1, nullptr}}};
}

// Of a contiguous array of a 4-bit type.
openaclnnArray as_bytes(const openaclnnArray& array, const int64_t& bytes) {
  return {array.buffer, array.data, array.offset / 2, &bytes, nullptr, 1, ACL_UINT8};
}

// Adjacent elements need no operator, and no second copy on the device.
Status transfer(const Call& call, const View& to, const View& from) {
  const bool uploads = call.memory_of(to) != nullptr;
  const View& on_the_device = uploads ? to : from;
  Memory& memory = *call.memory_of(on_the_device);
  return on_device([&](const Session* session) {
    if (memory.session() != session)
      return refuse_stale("the buffer of ", call.label(on_the_device));
    TRY(memory.settle(/*writes=*/uploads));
    const auto size = static_cast<size_t>(to.bytes());
    return call_runtime(&RuntimeApi::aclrtMemcpy, to.first(), size, from.first(), size,
                        uploads ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST);
  });
}

Status copy_by_operator(openaclnnArray to, openaclnnArray from) {
  const Operator* op = nullptr;
  TRY(find_operator("InplaceCopy", op));
  if (!op->types.contains(to.dtype))
    to.dtype = from.dtype = size_of(to.dtype) == 1 ? ACL_UINT8 : ACL_INT32;
  const std::array arguments = pair_of(to, from);
  Call call(*op);
  TRY(call.read(arguments.data(), arguments.size(), Call::Purpose::run));
  return execute(call, nullptr);
}

}  // namespace

Status copy(const openaclnnArray& to, const openaclnnArray& from) {
  TRY(require_usable_settings(ACLNN_ERR_PARAM_INVALID));
  const std::array arguments = pair_of(to, from);
  Call call(kCopy);
  TRY(call.read(arguments.data(), arguments.size(), Call::Purpose::run));
  const View& target = call.views(0)[0];
  const View& source = call.views(1)[0];
  if (target.dtype != source.dtype)
    return bad_type("to has dtype {}, but needs that of from, {}", target.dtype, source.dtype);
  if (!same_shape(target.axes(), source.axes())) {
    return invalid("to has shape {}, but needs that of from, {}", Shape{target.axes()},
                   Shape{source.axes()});
  }
  if (target.empty()) return kOk;
  if (target.may_coincide) return refuse_coinciding({"to"}, target);
  if (target.size == 0) {
    if (splits_a_byte(target) || splits_a_byte(source))
      return unimplemented("an array of {} is not a run of whole bytes", target.dtype);
    const int64_t bytes = target.count / 2;
    return copy(as_bytes(to, bytes), as_bytes(from, bytes));
  }

  const int buffers = (to.buffer != nullptr) + (from.buffer != nullptr);
  if (buffers == 0 || backend().is_eager()) {
    cpu::assign(source, target);
    return kOk;
  }
  const bool is_dense = target.contiguous && source.contiguous;
  return buffers == 1 && is_dense ? transfer(call, target, source) : copy_by_operator(to, from);
}

}  // namespace openaclnn::runner
