#include "hooks/hooks.h"

#include "core/settings.h"
#include "cpu/engine/thresholds.h"
#include "cpu/kernels/machine.h"
#include "dispatch/select_backend.h"
#include "strict/stream.h"

void openaclnnTestShrinkThresholds(uint32_t mask) {
  // Asking for the cache size can take a virtual machine longer than a whole test case.
  static const openaclnn::cpu::Machine kThisMachine = openaclnn::cpu::machine();
  openaclnn::cpu::Machine& machine = openaclnn::cpu::machine() = kThisMachine;
  if ((mask & OPENACLNN_TEST_OTHER_MACHINE) != 0)
    machine.slow_string_moves = !machine.slow_string_moves;
  openaclnn::cpu::Thresholds& limits = openaclnn::cpu::thresholds() = {};
  if (mask != 0) limits.few_elements = 0;
  if ((mask & OPENACLNN_TEST_THREADED) != 0) {
    limits.parallel_traffic = 16;
    limits.waking_traffic = 16;
    limits.task_traffic = 64;
    limits.whole_list_traffic_per_pair = 8;
  }
  if ((mask & OPENACLNN_TEST_STREAMING) != 0) {
    limits.streaming_traffic = 1;
    limits.long_list = 2;
  }
  if ((mask & OPENACLNN_TEST_TILES) != 0) limits.tile_bytes = 512;
  if ((mask & OPENACLNN_TEST_CROWDED) != 0) limits.conflicting_pitch = 1;
  if ((mask & OPENACLNN_TEST_PUT) != 0) {
    limits.put_shared_target = 128;
    limits.put_prefetched_target = 256;
    limits.put_updates_per_thread = 2;
  }
}

void openaclnnTestReloadSettings() {
  using namespace openaclnn;
  settings().read_environment();
  static const SelectedBackend& first = selection();
  if (std::string_view(first.backend->name()) != "cpu") return;
  static SelectedBackend reloaded = first;
  reloaded.backend = &host_backend();
  current_selection = &reloaded;
}

void openaclnnTestSetPatience(int32_t milliseconds) {
  openaclnn::strict::patience_in_milliseconds = milliseconds;
}
