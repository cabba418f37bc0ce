// All that shared code knows of an operator. scripts/generate writes these records from spec/.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "aclnn/acl_meta.h"
#include "core/dtype.h"
#include "core/status.h"

namespace openaclnn {

class Plan;

namespace cpu {
struct MapMaths;
}

enum class Kind : uint8_t {
  tensor,
  tensor_list,
  scalar,
  scalar_list,
  int_array,
  float_array,
  bool_array,
  string,
  integer,  // A bool or an aclDataType too.
  real
};

enum class Role : uint8_t { input, output, in_place };

// Of elementwise operators: see ops/elementwise.h.
enum class Use : uint8_t;
enum class ResultType : uint8_t;

// One parameter in an operator's signature.
struct Declaration {
  const char* name;
  Kind kind;
  Role role = Role::input;
  bool optional = false;
  Use use = {};
  bool per_member = false;  // Whether each member of the lists has a number of its own.
  bool is_weight = false;  // Of a matrix product, so it may be labelled FRACTAL_NZ.
  uint8_t bits = 64;  // Of a number's C type: 1 for a bool.

  bool holds_tensors() const { return kind <= Kind::tensor_list; }
  bool is_list() const { return kind == Kind::tensor_list; }
  bool is_pointer() const { return kind < Kind::integer; }
  bool is_read() const { return role != Role::output; }
  bool is_written() const { return role != Role::input; }
};

// What the caller passed for a parameter.
union Argument {
  Argument() = default;
  template <class T>
  Argument(T value) {
    if constexpr (std::is_pointer_v<T>) {
      pointer = static_cast<const void*>(value);
    } else if constexpr (std::same_as<T, float>) {
      float32 = value;
    } else if constexpr (std::same_as<T, double>) {
      float64 = value;
    } else {
      integer = value;  // NOLINT(bugprone-signed-char-misuse): an int8_t is a number.
    }
  }

  template <class T>
  T as() const {
    if constexpr (std::is_pointer_v<T>) {
      return static_cast<T>(const_cast<void*>(pointer));
    } else if constexpr (std::same_as<T, float>) {
      return float32;
    } else if constexpr (std::same_as<T, double>) {
      return float64;
    } else {
      return static_cast<T>(integer);
    }
  }

  const void* pointer;
  int64_t integer;
  float float32;  // Not widened, which the caller's floating-point mode could flush or trap.
  double float64;
};

// What is known of an operator that keeps the rules of its API page.
struct Page {
  // The types on each family of chips. None means that the family lacks the operator.
  DTypeSet atlas_training_inference;
  DTypeSet atlas_200i_500_a2;
  DTypeSet atlas_a2_a3;
  DTypeSet ascend_950;

  // The valid calls that the vendor accepts and gets wrong.
  size_t max_members;  // Longer lists are split. 0 where they cannot be.
  bool needs_dense_outputs;
  int unchecked_index = -1;  // The parameter that holds positions in the first, if any.
};

// Its address is the operator's identity.
struct Operator {
  const char* name;  // Of the launch function.
  std::span<const Declaration> parameters;
  DTypeSet types;

  // Phase one: the operator's own rules, on descriptors that are sound. It reads no tensor data.
  Status (*check)(const Plan&);
  // Phase two on the host, with addresses that are sound. If it fails, or throws std::bad_alloc,
  // it has written nothing.
  Status (*run)(const Plan&);
  // Calls a phase one that has this operator's signature.
  aclnnStatus (*call_vendor)(void* function, const Argument*, uint64_t*, aclOpExecutor**);

  // Of an elementwise operator.
  const cpu::MapMaths* maths = nullptr;
  ResultType result = {};

  const Page* page = nullptr;
  int32_t null_operand_status = ACLNN_ERR_PARAM_NULLPTR;
  bool output_may_coincide = false;
  bool only_clears =
      false;  // So it can write any view, and its result is known without running it.
  bool has_private_layout =
      false;  // An operand's bytes mean one thing to the vendor, another here.
  bool sets_shape = false;  // The launch writes to the descriptor of an output.
};

template <class... Parameters>
aclnnStatus call_as(void* function, const Argument* arguments, uint64_t* workspace_size,
                    aclOpExecutor** executor) {
  using PhaseOne = aclnnStatus (*)(Parameters..., uint64_t*, aclOpExecutor**);
  return [&]<size_t... kPosition>(std::index_sequence<kPosition...>) {
    return reinterpret_cast<PhaseOne>(function)(arguments[kPosition].template as<Parameters>()...,
                                                workspace_size, executor);
  }(std::index_sequence_for<Parameters...>());
}

}  // namespace openaclnn
