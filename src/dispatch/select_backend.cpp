#include "dispatch/select_backend.h"

#include <memory>
#include <string>

#include "core/cancellation.h"
#include "core/messages.h"
#include "core/settings.h"
#include "cpu/backend.h"
#include "npu/discovery.h"
#include "strict/backend.h"
#include "strict/exit.h"

namespace openaclnn {
namespace {

// A selection with what it points to.
struct Choice : SelectedBackend {
  std::unique_ptr<npu::NpuBackend> npu;
  std::string text;
};

// The first answer holds: it was given before any thread's discovery loaded that library itself.
// A static's guard would be held across dlopen, and could deadlock with the loader.
bool vendor_relied_on_us_at_first() {
  constinit static std::atomic<int> answer{-1};
  int unknown = -1;
  if (answer == unknown)
    answer.compare_exchange_strong(unknown, npu::vendor_relies_on_us() ? 1 : 0);
  return answer == 1;
}

std::unique_ptr<Choice> choose(BackendChoice wanted) {
  const bool vendor_relies_on_us = vendor_relied_on_us_at_first();
  auto choice = std::make_unique<Choice>();
  if (wanted == BackendChoice::cpu) {
    choice->text = "OPENACLNN_BACKEND is \"cpu\"";
  } else if (npu::Discovery found = npu::discover(); found.backend != nullptr) {
    choice->npu = std::move(found.backend);
    choice->backend = choice->npu.get();
    choice->text = std::move(found.reason);
    return choice;
  } else {
    choice->failed = wanted == BackendChoice::npu;
    choice->text = (choice->failed ? "OPENACLNN_BACKEND is \"npu\", but " : "") + found.reason;
  }
  if (vendor_relies_on_us) {
    choice->failed = true;
    choice->text.insert(0,
                        "the program has loaded the vendor's libnnopbase.so, whose operators "
                        "would crash on descriptors of the CPU back end, and ");
  }
  choice->backend = &host_backend();
  choice->reason = choice->text.c_str();
  return choice;
}

// Not atexit, which would run before the destructors of the program's older statics.
[[gnu::destructor(101)]] void conclude_process() {
  const SelectedBackend* selected = current_selection.load();
  if (selected != nullptr && selected->backend == &strict::backend()) strict::report_at_exit();
}

}  // namespace

const Backend& host_backend() { return settings().strict ? strict::backend() : cpu::backend(); }

constinit std::atomic<const SelectedBackend*> current_selection{nullptr};

const SelectedBackend& select_backend() {
  // The vendor's libraries call their own public names while they load, and some land here.
  if (const Backend* loading = npu::backend_being_loaded()) {
    constinit thread_local SelectedBackend provisional{};
    return provisional = {loading, nullptr};
  }
  std::unique_ptr<Choice> choice = choose(settings().backend);
  const SelectedBackend* published = nullptr;
  if (!current_selection.compare_exchange_strong(published, choice.get())) return *published;
  may_call_vendor.store(choice->npu != nullptr, std::memory_order_relaxed);
  if (settings().log == OPENACLNN_LOG_TRACE) {
    Text line;
    line.format("back end {}: {}", choice->backend->name(), choice->text.c_str());
    print(line);
  }
  return *choice.release();
}

const char* selection_reason() {
  const SelectedBackend& selected = selection();
  return selected.reason != nullptr
             ? selected.reason
             : static_cast<const npu::NpuBackend*>(selected.backend)->describe();
}

}  // namespace openaclnn
