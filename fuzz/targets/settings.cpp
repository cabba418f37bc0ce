// Any text in the OPENACLNN_ variables and any value in the setters, with what they should change:
// initialisation, planning and logging. Also the functions that need no runtime.

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <utility>

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"
#include "model/extremes.h"
#include "model/generator.h"
#include "model/refusals.h"
#include "model/trial.h"
#include "openaclnn/openaclnn.h"
#include "support/environment.h"
#include "support/target.h"

namespace fuzz {
namespace {

using model::Choices;
using model::Refusals;
using model::require;
using model::require_status;

constexpr uint32_t kMostThreads = 1024;

// Collects what goes to `stderr`. Sanitizers write to the descriptor, so they are still heard.
class CapturedErrors {
 public:
  CapturedErrors() : original_(std::exchange(stderr, open_memstream(&text_, &size_))) {}
  CapturedErrors(const CapturedErrors&) = delete;
  CapturedErrors& operator=(const CapturedErrors&) = delete;
  ~CapturedErrors() {
    std::fclose(std::exchange(stderr, original_));
    std::free(text_);
  }

  // Whether anything was printed since the last call.
  bool take() {
    std::fflush(stderr);
    return std::exchange(taken_, size_) != size_;
  }

 private:
  char* text_ = nullptr;
  size_t size_ = 0;
  size_t taken_ = 0;
  std::FILE* original_;
};

// One of `words`, perhaps cut short or with any text behind it.
std::string choose_text(Choices& choices, const std::vector<std::string>& words) {
  std::string text = choices.among(words);
  if (!choices.one_in(8)) return text;
  text.resize(text.size() - choices.below(text.size() + 1));
  while (const char next = choices.any<char>()) text += next;
  return text;
}

uint64_t thread_count_in(const std::string& text) {
  const bool is_number = text.find_first_not_of("0123456789") == std::string::npos;
  return is_number ? std::strtoull(text.c_str(), nullptr, 10) : 0;
}

struct Variables {
  explicit Variables(Choices& choices) {
    choose_word(choices, "OPENACLNN_FALLBACK", {"", "allow", "warn", "error"});
    choose_word(choices, "OPENACLNN_CHECK_INDICES", {"", "1", "0"});
    choose_word(choices, "OPENACLNN_LOG", {"", "off", "error", "trace"});
    choose_word(choices, "OPENACLNN_STRICT", {"", "0", "1"});
    const std::string& threads = values["OPENACLNN_THREADS"] =
        choose_text(choices, {"1", "1", "2", "3", "4", "", "1024", "1025", "0", "4294967297"});
    const uint64_t count = thread_count_in(threads);
    if (!threads.empty() && (count < 1 || count > kMostThreads)) bad.push_back("OPENACLNN_THREADS");
    const std::string& soc = values["OPENACLNN_SOC"] = choose_text(
        choices, {"", "", "", "Ascend910B", "Ascend910ProA", "Ascend310P7", "Ascend310B4",
                  "Ascend910B4-1", "Ascend910_9362", "Ascend950DT_95A1"});
    if (!model::product_of(soc)) bad.push_back("OPENACLNN_SOC");
    choose_word(choices, "OPENACLNN_LEAKS", {"", "0", "1"});
    // Not any text, since that would name a file to create.
    values["OPENACLNN_REPORT"] = choices.among({"", "/dev/null"});
  }

  void choose_word(Choices& choices, const char* name, const std::vector<std::string>& words) {
    values[name] = choose_text(choices, words);
    if (std::ranges::count(words, values[name]) == 0) bad.push_back(name);
  }

  std::vector<std::string> entries() const {
    std::vector<std::string> result;
    result.reserve(values.size());
    for (const auto& [name, value] : values) result.push_back((name + '=').append(value));
    return result;
  }

  model::Settings settings() const {
    return {values.at("OPENACLNN_STRICT") == "1",
            model::product_of(values.at("OPENACLNN_SOC")).value_or(model::Product::any),
            bad.empty()};
  }

  std::map<std::string, std::string> values;
  std::vector<const char*> bad;
};

void check_getters(const Variables& variables) {
  require(std::string_view(openaclnnGetBackend()) == "cpu" && *openaclnnGetBackendReason() != 0,
          "the back end is the CPU, for a reason");
  require(openaclnnIsStrict() == variables.settings().strict, "OPENACLNN_STRICT takes effect");
  if (!variables.bad.empty()) return;
  const std::string& soc = variables.values.at("OPENACLNN_SOC");
  require(aclrtGetSocName() == (soc.empty() ? "CPU" : soc), "OPENACLNN_SOC takes effect");
  const uint64_t threads = thread_count_in(variables.values.at("OPENACLNN_THREADS"));
  require(threads == 0 ? openaclnnGetThreadCount() >= 1 : openaclnnGetThreadCount() == threads,
          "OPENACLNN_THREADS takes effect");
}

void check_initialisation(const Variables& variables, Choices& choices) {
  if (!variables.bad.empty()) {
    require_status(choices.among(variables.bad), aclInit(nullptr), ACL_ERROR_INVALID_PARAM);
    return;
  }
  require_status("aclInit", aclInit(nullptr), 0);
  require_status("aclnnInit", aclnnInit("/no/such/file"), 0);
  uint64_t users = 1;
  for (uint64_t steps = choices.below(6); steps > 0; --steps) {
    if (choices.one_in(2)) {
      const char* path = choices.among<const char*>({nullptr, "", "/dev/null", "/no/such/file"});
      const bool is_missing = path != nullptr && std::string_view(path) == "/no/such/file";
      const aclError status = aclInit(path);
      Refusals()
          .when(users > 0, ACL_ERROR_REPEAT_INITIALIZE)
          .when(is_missing, ACL_ERROR_INVALID_FILE)
          .require("aclInit", status);
      users += status == ACL_ERROR_INVALID_FILE ? 0 : 1;
    } else {
      uint64_t left = users;
      uint64_t* output = choices.one_in(4) ? nullptr : &left;
      if (CHECKED_CALL(Refusals().when(users == 0, ACL_ERROR_REPEAT_FINALIZE), aclFinalizeReference,
                       output)) {
        --users;
      }
      require(output == nullptr || left == users, "aclFinalizeReference counts the users left");
    }
  }
  require_status("aclnnFinalize", aclnnFinalize(), 0);
  require_status("aclFinalize", aclFinalize(), users == 0 ? ACL_ERROR_REPEAT_FINALIZE : 0);
}

// Strict mode looks for a default device in the configuration, whatever else that holds.
void check_configuration(bool strict, Choices& choices) {
  const std::string device = choices.among({"0", "1", ""});
  std::string text =
      R"({"other": ["\"", {}], "defaultDevice": {"default_device": ")" + device + "\"}}";
  const bool is_intact = !choices.one_in(2);
  if (!is_intact) {
    const size_t place = choices.below(text.size());
    const size_t length = choices.below(8);
    text.replace(place, length, choose_text(choices, {"", "{", "}", "[", "\"", ":", "\\", "\n"}));
  }
  const int file = memfd_create("acl.json", 0);
  require(write(file, text.data(), text.size()) == std::ssize(text), "a file can be written");
  const aclError status = aclInit(("/proc/self/fd/" + std::to_string(file)).c_str());
  close(file);
  Refusals refusals;
  refusals.when(strict && is_intact && device != "0", ACL_ERROR_RT_INVALID_DEVICEID);
  if (strict && !is_intact) refusals.perhaps(ACL_ERROR_RT_INVALID_DEVICEID);
  if (!refusals.require("aclInit", status)) return;
  aclrtContext context = nullptr;
  CHECKED_CALL(Refusals().perhaps(is_intact ? 0 : ACL_ERROR_RT_CONTEXT_NULL),
               aclrtGetCurrentContext, &context);
  require_status("aclFinalize", aclFinalize(), 0);
}

Refusals invalid_if(bool invalid) { return Refusals().when(invalid, ACL_ERROR_INVALID_PARAM); }

void check_setters(Choices& choices, int& log_level) {
  const auto level = choose_enum<openaclnnLogLevel>(choices, 3);
  if (CHECKED_CALL(invalid_if(level < 0 || level > 2), openaclnnSetLogLevel, level)) {
    log_level = level;
  }
  const auto policy = choose_enum<openaclnnFallback>(choices, 3);
  CHECKED_CALL(invalid_if(policy < 0 || policy > 2), openaclnnSetFallback, policy);
  CHECKED_CALL(Refusals(), openaclnnSetIndexCheck, choices.one_in(2));

  const auto threads = static_cast<uint32_t>(choose_integer(choices));
  const bool has_threads = CHECKED_CALL(invalid_if(threads < 1 || threads > kMostThreads),
                                        openaclnnSetThreadCount, threads);
  require(has_threads == (openaclnnGetThreadCount() == threads), "only a good count takes effect");

  const std::vector<const char*> supported = model::supported_instruction_sets();
  const std::string name = choose_text(choices, {"portable", "avx2", "avx512", "neon"});
  const bool is_null = choices.one_in(8);
  if (CHECKED_CALL(invalid_if(is_null || std::ranges::count(supported, name) == 0),
                   openaclnnSetInstructionSet, is_null ? nullptr : name.c_str())) {
    require(openaclnnGetInstructionSet() == name, "the instruction set takes effect");
  }
  CHECKED_CALL(Refusals(), openaclnnSetInstructionSet, supported[0]);
}

void check_operator_and_log(const Variables& variables, int log_level, CapturedErrors& errors,
                            Choices& choices) {
  require_status("aclrtSetDevice", aclrtSetDevice(0), 0);
  {
    model::Arena arena;
    const model::Recipe recipe = {&model::operator_named("aclnnInplacePut"), 1};
    model::Trial trial(generate_call(recipe, choices, arena), arena, variables.settings());
    errors.take();
    const uint64_t findings = openaclnnGetFindingCount();
    const bool succeeded = trial.run({.instruction_set = openaclnnGetInstructionSet()});
    const bool has_findings = openaclnnGetFindingCount() > findings;
    require(has_findings ? variables.settings().strict : succeeded || !variables.settings().strict,
            "only strict mode has findings, and a refusal is one");
    require(errors.take() == (log_level >= (succeeded && !has_findings ? 2 : 1)),
            "a call is logged if and only if the log level asks for it");
    require(!succeeded || std::string_view(openaclnnGetLastRoute()) == "cpu",
            "the route of a launch is the CPU");
  }
  require_status("aclrtResetDevice", aclrtResetDevice(0), 0);
}

// Unread messages pile up, and the oldest give way.
void check_message_limit(Choices& choices) {
  for (uint64_t count = choices.below(128); count > 0; --count) aclrtGetRunMode(nullptr);
  aclrtGetDeviceCount(nullptr);
  const std::string_view text = aclGetRecentErrMsg();
  require(text.size() <= 4096 && text.find("aclrtGetDeviceCount") != std::string_view::npos,
          "the newest 4 kB of messages are kept");
}

void check_constants(Choices& choices) {
  int32_t version[3] = {};
  int32_t* parts[] = {&version[0], &version[1], &version[2], nullptr};
  choices.among(parts) = nullptr;
  if (CHECKED_CALL(invalid_if(std::ranges::count(parts, nullptr) > 1), aclrtGetVersion, parts[0],
                   parts[1], parts[2])) {
    require(version[0] == 1 && version[1] == 17 && version[2] == 0, "the API is version 1.17.0");
  }
  aclrtRunMode mode = ACL_DEVICE;
  uint32_t devices = 0;
  CHECKED_CALL(Refusals(), aclrtGetRunMode, &mode);
  CHECKED_CALL(Refusals(), aclrtGetDeviceCount, &devices);
  require(mode == ACL_HOST && devices == 1, "this is a host with one device");
  require(openaclnnGetVersion()[0] == '0' + OPENACLNN_VERSION_MAJOR, "the versions agree");

  const auto status = choices.any<int32_t>();
  const std::string_view name = openaclnnGetStatusName(status);
  require(
      (name == "UNKNOWN" || name.starts_with("ACL")) && (status == 0) == (name == "ACL_SUCCESS"),
      "a status has the name of a macro, or none");

  const aclDataType type = choose_dtype(choices);
  const model::TypeFacts& facts = model::facts(type);
  int size = model::size_of(type);
  if (facts.type != type || (facts.bits < 8 && type != ACL_INT4 && type != ACL_UINT1)) size = 8;
  if (type == ACL_STRING || type == ACL_DT_UNDEFINED) size = 0;
  require(aclDataTypeSize(type) == static_cast<size_t>(size), "aclDataTypeSize is the vendor's");
}

// The runtime's halves are IEEE halves, but for having no infinity or NaN.
void check_halves(Choices& choices) {
  const auto bits = choices.any<uint32_t>();
  const model::Element rounded =
      model::cast(model::from_integer(bits, ACL_UINT32), ACL_FLOAT, ACL_FLOAT16);
  const auto magnitude =
      std::min<model::Wide>(model::to_integer(rounded, ACL_UINT16) & 0x7fff, 0x7bff);
  require(aclFloatToFloat16(std::bit_cast<float>(bits)) == (magnitude | (bits >> 16 & 0x8000)),
          "aclFloatToFloat16 rounds and saturates");

  const auto half = choices.any<uint16_t>();
  const int exponent = half >> 10 & 31;
  const double value =
      std::ldexp((half & 1023) + (exponent == 0 ? 0 : 1024), std::max(exponent, 1) - 25);
  require(aclFloat16ToFloat(half) == (half >> 15 ? -value : value), "aclFloat16ToFloat is exact");
}

}  // namespace

void try_input(Choices& choices) {
  CapturedErrors errors;
  check_halves(choices);
  check_constants(choices);
  const Variables variables(choices);
  const Environment environment(variables.entries());
  const std::string& log = variables.values.at("OPENACLNN_LOG");
  int log_level = log == "trace" ? 2 : log == "error" ? 1 : 0;
  check_getters(variables);
  check_initialisation(variables, choices);
  if (variables.bad.empty()) check_configuration(variables.settings().strict, choices);
  if (choices.one_in(4)) check_message_limit(choices);
  if (choices.one_in(2)) check_setters(choices, log_level);
  check_operator_and_log(variables, log_level, errors, choices);
}

}  // namespace fuzz
