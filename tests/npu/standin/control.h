// What a test can ask of the stand-in, and do to it.
//
// From the environment:
//   STANDIN_DEVICES=N       how many devices there are (default 1)
//   STANDIN_LACKS_DTYPE=N   the aclDataType that no operator takes
//   STANDIN_CHECK_LEAKS=1   abort at exit if a descriptor or an executor is left
#pragma once

#include <acl/acl_base.h>

#include <bit>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace standin {

struct LiveObjects {
  int64_t tensors = 0;
  int64_t lists = 0;
  int64_t values = 0;  // Scalars, arrays and lists of scalars.
  int64_t executors = 0;
  int64_t blocks = 0;

  bool operator==(const LiveObjects&) const = default;
};

LiveObjects live_objects();

// Totals since the process began.
struct Activity {
  // Constructors of libnnopbase.so whose calls of public names came back to the stand-in.
  int64_t start_ups = 0;
  int64_t plans = 0;
  int64_t launches = 0;
  int64_t waits = 0;
  int64_t bytes_uploaded = 0;
};

Activity activity();

// Makes one call fail with `status`: the next after `skip` others, counting only calls of
// `function` if that is given. Calls that release something never fail, nor does operator[].
void fail_call(int64_t skip, int status, const char* function = nullptr);

// Withdraws fail_call(), and names the function that it hit, or NULL if it hit none.
const char* stop_failing();

// ACL_DT_UNDEFINED restores every type.
void lack_dtype(aclDataType dtype);

// Every operator then refuses as those of an installation do that cannot load its kernels.
void lose_kernels(bool lost);

// Operators without a page compute nothing here. So they refuse every call, or else accept it.
void accept_unknown_operators(bool accept);

// The bits of some arguments.
using Words = std::vector<uint64_t>;

template <class... Arguments>
Words words(Arguments... arguments) {
  const auto word = []<class T>(T argument) {
    if constexpr (std::is_pointer_v<T>) {
      return uint64_t{reinterpret_cast<uintptr_t>(argument)};
    } else if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<uint64_t>(double{argument});
    } else {
      return static_cast<uint64_t>(argument);
    }
  };
  return {word(arguments)...};
}

// What such an operator, or a function of runtime_noted.cpp, was last given.
Words last_unknown_call();

// Adds to the workspace that operators ask for.
void pad_workspace(uint64_t bytes);

// Queues a kernel that faults.
void queue_fault(aclrtStream stream, int status);

}  // namespace standin
