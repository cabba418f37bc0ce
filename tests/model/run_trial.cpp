#include "model/run_trial.h"

#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "model/behaviour.h"
#include "model/handles.h"
#include "model/mismatch.h"

namespace model {
namespace {

constexpr Wide kMostElements = 1 << 18;

void require_success(const std::function<aclError(openaclnnError*)>& function) {
  std::string message;
  const aclError status = reported(function, message);
  require(status == 0, "this does not fail: " + message);
}

// It then counts from the start of its block.
void simplify(Tensor& tensor, const Memory& memory) {
  const Block* block = memory.find(tensor.data);
  const uintptr_t skipped = block != nullptr ? tensor.data - block->address : 0;
  const auto bits = static_cast<uintptr_t>(std::max(facts(tensor.dtype).bits, 1));
  tensor.offset = static_cast<int64_t>(tensor.offset + Wide{skipped * 8 / bits});
  tensor.data = (block != nullptr ? *block : memory.blocks[0]).address;
  tensor.handle = Handle::live;
  tensor.format = ACL_FORMAT_ND;
  tensor.storage.clear();
}

// To the widest type of its kind.
void simplify(Number& scalar) {
  const aclDataType type = scalar.dtype;
  if (scalar.kind() == Kind::integer) {
    const Wide value = to_integer(scalar.value, type);
    scalar =
        value > INT64_MAX ? Number{ACL_UINT64, scalar.value} : integer(static_cast<int64_t>(value));
  } else if (scalar.kind() == Kind::real || scalar.kind() == Kind::complex) {
    const aclDataType widest = scalar.kind() == Kind::real ? ACL_DOUBLE : ACL_COMPLEX128;
    scalar = {widest, cast(scalar.value, type, widest)};
  } else {
    scalar = {ACL_BOOL, from_integer(scalar.value[0] != 0 ? 1 : 0, ACL_BOOL)};
  }
}

void simplify(Call& call, const Memory& memory) {
  call.null_executor = call.null_workspace_size = false;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    Argument& argument = call.arguments[i];
    if (argument.handle != Handle::live) argument = {.handle = Handle::null};
    for (Tensor& tensor : argument.tensors) simplify(tensor, memory);
    if (!call.parameter(i).holds_scalars()) continue;
    for (Number& scalar : argument.numbers) simplify(scalar);
  }
}

// What the model passes to phase one for it.
openaclnnNumber number_for(const Number& number, Form form) {
  const auto whole = [&] { return static_cast<int64_t>(to_integer(number.value, ACL_INT64)); };
  if (form == Form::real || form == Form::float_array) {
    const double value = to_double(number.value, ACL_FLOAT);
    const bool is_flushed =
        form == Form::real && std::abs(value) < std::numeric_limits<float>::min();
    return {OPENACLNN_NUMBER_REAL, 0, is_flushed ? 0 : value, 0};
  }
  if (form == Form::flag || form == Form::bool_array || number.dtype == ACL_BOOL)
    return {OPENACLNN_NUMBER_BOOL, whole(), 0, 0};
  if (form != Form::scalar && form != Form::scalar_list)
    return {OPENACLNN_NUMBER_INTEGER, whole(), 0, 0};
  if (number.kind() == Kind::integer) {
    return {number.dtype == ACL_UINT64 ? OPENACLNN_NUMBER_UNSIGNED : OPENACLNN_NUMBER_INTEGER,
            whole(), 0, 0};
  }
  return {number.kind() == Kind::real ? OPENACLNN_NUMBER_REAL : OPENACLNN_NUMBER_COMPLEX, 0,
          to_double(number.value, number.dtype), to_double(number.value, number.dtype, 1)};
}

bool has_wide_integer(const Call& call) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const bool is_integer = is_among(call.parameter(i).form, {Form::integer, Form::data_type});
    if (is_integer && !std::in_range<int8_t>(call.integer(i))) return true;
  }
  return false;
}

// The two phases take any type for a tensor that they ignore.
bool can_be_array(aclDataType type) {
  return !is_among(facts(type).type, {ACL_DT_UNDEFINED, ACL_STRING, ACL_UINT1});
}

bool lies_in_its_block(const Tensor& tensor, const Memory& memory) {
  return count(tensor) == 0 || memory.find(tensor.data)->span().contains(byte_span(tensor));
}

// Packing a host array for the device changes the order in which these add floats up.
bool may_depend_on_layout(const Call& call) {
  return is_among<std::string_view>(call.op->group, {"reduce", "matmul"}) &&
         any_operand(call,
                     [](const Tensor& tensor) { return facts(tensor.dtype).kind == Kind::real; });
}

}  // namespace

aclError reported(const std::function<aclError(openaclnnError*)>& function, std::string& message) {
  const uint64_t findings = openaclnnGetFindingCount();
  openaclnnError error{};
  const aclError status = function(&error);
  message = error.message;
  require(error.status == status && (status == 0) == (error.kind == OPENACLNN_ERROR_NONE) &&
              (status == 0) == (message.find("aclnn") == std::string::npos),
          "the error describes the status: " + message);
  require(aclGetRecentErrMsg() == nullptr, "the thread is left no message");
  require(openaclnnGetFindingCount() == findings, "strict mode finds nothing");
  return status;
}

// The arguments of the call, with some of the blocks in buffers.
class RunTrial::Operands {
 public:
  Operands(RunTrial& trial, const std::function<bool()>& stays_on_host)
      : call_(trial.call_), blocks_(trial.before_.blocks), owned_(call_.arguments.size()) {
    trial.arena_.memory() = trial.before_;
    trial.arena_.upload();
    for (const Block& block : blocks_) {
      buffers_.push_back(stays_on_host() ? nullptr : make_buffer(block.bytes.size()));
      copy(block, buffers_.back(), /*uploads=*/true);
    }
    for (size_t i = 0; i < owned_.size(); ++i) arguments.push_back(describe(i));
  }

  openaclnnBuffer* make_buffer(size_t size) {
    openaclnnBuffer* buffer = nullptr;
    require_success([&](auto* error) { return openaclnnCreateBuffer(size, true, &buffer, error); });
    owners_.emplace_back(buffer, [](auto* dead) { openaclnnDestroyBuffer(dead, nullptr); });
    return buffer;
  }

  // The blocks then hold what the buffers do.
  aclError run(bool is_queued = false) {
    openaclnnStream* stream = nullptr;
    if (is_queued)
      require_success([&](auto* error) { return openaclnnCreateStream(&stream, error); });
    aclError status = reported(
        [&](auto* error) {
          return openaclnnRun(name().c_str(), arguments.data(), arguments.size(), stream, error);
        },
        message);
    std::string later;
    const aclError waited =
        reported([&](auto* error) { return openaclnnDestroyStream(stream, error); }, later);
    require(status == 0 || waited == 0, "a failure is returned once");
    if (status == 0) status = waited;
    message += later;
    for (size_t i = 0; i < blocks_.size(); ++i) copy(blocks_[i], buffers_[i], /*uploads=*/false);
    return status;
  }

  // Asks for the forms of the outputs, which require_forms() then checks.
  void ask_for_forms() {
    for (size_t i = 0; i < owned_.size(); ++i) {
      if (call_.parameter(i).role != Role::output || call_.list(i).empty()) continue;
      owned_[i].forms.resize(call_.list(i).size());
      arguments[i].forms = owned_[i].forms.data();
    }
  }

  void require_forms() const {
    for (size_t i = 0; i < owned_.size(); ++i) {
      for (size_t member = 0; const openaclnnForm& form : owned_[i].forms) {
        const Tensor& tensor = call_.list(i)[member++];
        const Dims shape(form.shape, form.shape + form.rank);
        require(
            form.dtype == tensor.dtype &&
                (call_.op->sets_shape ? product(shape) <= count(tensor) : shape == tensor.shape),
            "a form describes its output");
      }
    }
  }

  aclError infer() {
    return reported(
        [&](auto* error) {
          return openaclnnInferOutputs(name().c_str(), arguments.data(), arguments.size(), error);
        },
        message);
  }

  std::vector<openaclnnArgument> arguments;
  std::string message;

 private:
  struct Owned {
    std::vector<openaclnnArray> arrays;
    std::vector<openaclnnNumber> numbers;
    std::string text;
    std::vector<openaclnnForm> forms;
  };

  std::string name() const { return std::string(call_.op->name.substr(5)); }

  static void copy(const Block& block, openaclnnBuffer* buffer, bool uploads) {
    if (buffer == nullptr) return;
    const int64_t size = std::ssize(block.bytes);
    const openaclnnArray host{nullptr, block.pointer(), 0, &size, nullptr, 1, ACL_UINT8};
    const openaclnnArray device{buffer, nullptr, 0, &size, nullptr, 1, ACL_UINT8};
    require_success([&](auto* error) {
      return uploads ? openaclnnCopy(&device, &host, error) : openaclnnCopy(&host, &device, error);
    });
  }

  openaclnnArray describe(const Tensor& tensor) const {
    const auto block = std::ranges::find(blocks_, tensor.data, &Block::address);
    const bool omits_strides = call_.terse && tensor.strides == row_major(tensor.shape);
    return {buffers_[static_cast<size_t>(block - blocks_.begin())],
            block->pointer(),
            tensor.offset,
            tensor.shape.data(),
            omits_strides ? nullptr : tensor.strides.data(),
            static_cast<int32_t>(tensor.shape.size()),
            tensor.dtype};
  }

  openaclnnArgument describe(size_t position) {
    const Argument& argument = call_.arguments[position];
    const Parameter& parameter = call_.parameter(position);
    Owned& owned = owned_[position];
    if (argument.handle != Handle::live) return {};
    // An empty list that is not NULL is not absent.
    owned.arrays.reserve(1);
    owned.numbers.reserve(1);
    for (const Tensor& tensor : argument.tensors) owned.arrays.push_back(describe(tensor));
    for (const Number& number : argument.numbers) {
      owned.numbers.push_back(number_for(number, parameter.form));
      owned.text.push_back(static_cast<char>(number.value[0]));
    }
    if (parameter.holds_tensors())
      return {owned.arrays.data(), nullptr, nullptr, owned.arrays.size(), nullptr};
    if (parameter.form == Form::string) return {nullptr, nullptr, owned.text.c_str(), 1, nullptr};
    return {nullptr, owned.numbers.data(), nullptr, owned.numbers.size(), nullptr};
  }

  const Call& call_;
  const std::vector<Block>& blocks_;
  std::vector<Owned> owned_;
  std::vector<openaclnnBuffer*> buffers_;  // For each block.
  std::vector<std::shared_ptr<openaclnnBuffer>> owners_;
};

RunTrial::RunTrial(Call call, Arena& arena) : call_(std::move(call)), arena_(arena) {
  if (arena.memory().blocks.empty()) arena.allocate(1, Space::host);
  before_ = expected_ = arena.memory();
  simplify(call_, before_);
  // The model does not know every rule.
  const bool is_planned = plan_refusals(call_, before_, {}).none() && !refusal_of_phase_one(call_);
  is_valid_ = is_planned && !any_operand(call_, [&](const Tensor& tensor) {
                return !can_be_array(tensor.dtype) || !lies_in_its_block(tensor, before_);
              });
  is_too_large_ = (is_valid_ || is_foreach()) &&
                  any_operand(call_, [](const Tensor& t) { return count(t) > kMostElements; });
  if (is_valid_ && !is_too_large_ && !breaks_rule_of_pairs())
    described([&] { outcome_ = behaviour_of(*call_.op).run(call_, expected_); });
}

bool RunTrial::breaks_rule_of_pairs() const {
  return is_foreach() && call_.op->has_page &&
         !std::ranges::equal(call_.list(0), call_.arguments.back().tensors, {}, &Tensor::shape,
                             &Tensor::shape);
}

void RunTrial::described(const std::function<void()>& body) const {
  try {
    body();
  } catch (const Mismatch& mismatch) {
    throw Mismatch(mismatch.what() + ("\n" + describe(call_)));
  }
}

void RunTrial::require_only_outputs_written() {
  arena_.download();
  Memory allowed = before_;
  for (size_t i = 0; i < call_.arguments.size(); ++i) {
    for (const Tensor& tensor : call_.list(i)) {
      require(lies_in_its_block(tensor, before_), "an array that leaves its buffer is refused");
      if (call_.parameter(i).is_output() && count(tensor) > 0)
        allowed.write(tensor, arena_.memory().read(tensor));
    }
  }
  arena_.require_contents(allowed);
}

bool RunTrial::run(Choices& choices) {
  if (is_too_large_) return false;
  aclError status = 0;
  described([&] {
    // The library must trust an address of the host.
    const uint64_t share_of_host = is_valid_ ? choices.below(3) : 0;
    Operands operands(*this, [&] { return choices.below(2) < share_of_host; });
    if (choices.one_in(2)) operands.ask_for_forms();
    status = operands.run(choices.one_in(2));
    // The two phases would get such an integer cut down to its C type.
    const bool is_too_wide =
        operands.message.find("does not fit INT") != std::string::npos && has_wide_integer(call_);
    if (outcome_ && !is_too_wide)
      require(status == *outcome_, "it ends as the model's call: " + operands.message);
    // An absent list counts as empty, and the lists of the Foreach operators may mix types.
    const bool may_be_valid = is_valid_ || is_foreach() || any(call_.arguments, [](auto& argument) {
                                return argument.handle != Handle::live;
                              });
    require(status != 0 || (may_be_valid && !breaks_rule_of_pairs()), "it is refused");
    if (status != 0) return arena_.require_contents(before_);
    operands.require_forms();
    const bool is_exact = outcome_ && (share_of_host == 0 || !may_depend_on_layout(call_));
    is_exact ? arena_.require_contents(expected_) : require_only_outputs_written();
  });
  return status == 0;
}

void RunTrial::run_spoilt(const std::function<void(std::span<openaclnnArgument>)>& spoil) {
  described([&] {
    Operands operands(*this, [] { return false; });
    spoil(operands.arguments);
    require(operands.run() != 0, "malformed arguments are refused");
    arena_.require_contents(before_);
  });
}

void RunTrial::run_with_inferred_outputs() {
  described([&] {
    Operands operands(*this, [] { return false; });
    std::vector<std::vector<openaclnnForm>> forms(call_.arguments.size());
    for (size_t i = 0; i < forms.size(); ++i) {
      if (call_.parameter(i).role != Role::output || call_.list(i).empty()) continue;
      forms[i].resize(call_.list(i).size());
      operands.arguments[i] = {nullptr, nullptr, nullptr, forms[i].size(), forms[i].data()};
    }
    // The data could make the work fail, whatever its outputs.
    if (operands.infer() != 0 || outcome_ != 0) return;

    std::vector<std::vector<openaclnnArray>> outputs(forms.size());
    for (size_t i = 0; i < forms.size(); ++i) {
      for (const openaclnnForm& form : forms[i]) {
        if (form.dtype == ACL_DT_UNDEFINED) continue;
        const Wide elements = product({form.shape, form.shape + form.rank});
        if (elements > kMostElements) return;
        outputs[i].push_back(
            {operands.make_buffer(static_cast<size_t>(elements * size_of(form.dtype))), nullptr, 0,
             form.shape, nullptr, form.rank, form.dtype});
      }
      if (!forms[i].empty())
        operands.arguments[i] = {outputs[i].data(), nullptr, nullptr, outputs[i].size(), nullptr};
    }
    const aclError status = operands.run();
    require(status == 0, "inferred outputs are accepted: " + operands.message);
  });
}

}  // namespace model
