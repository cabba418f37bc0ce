#include "hooks/hooks.h"

#include "core/settings.h"
#include "cpu/engine/thresholds.h"
#include "cpu/kernels/machine.h"

void openaclnnTestShrinkThresholds(uint32_t mask) {
  // Asking for the cache size can take a virtual machine longer than a whole test case.
  static const openaclnn::cpu::Machine kThisMachine = openaclnn::cpu::machine();
  openaclnn::cpu::Machine& machine = openaclnn::cpu::machine() = kThisMachine;
  if ((mask & OPENACLNN_TEST_OTHER_MACHINE) != 0) {
    machine.near_last_cache = !machine.near_last_cache;
    machine.slow_string_moves = !machine.slow_string_moves;
    machine.quick_page_walks = !machine.quick_page_walks;
    machine.eager_stores = !machine.eager_stores;
  }
  if ((mask & OPENACLNN_TEST_CROWDED) != 0) machine.cache_way_bytes = 2;
  openaclnn::cpu::Thresholds& limits = openaclnn::cpu::thresholds() = {};
  if (mask != 0) limits.few_elements_per_axis = 0;
  if ((mask & OPENACLNN_TEST_THREADED) != 0) {
    limits.parallel_traffic = 16;
    limits.waking_traffic = 16;
    limits.task_traffic = 64;
    limits.parted_traffic = 32 << 10;
    limits.whole_list_traffic_per_pair = 8;
  }
  if ((mask & OPENACLNN_TEST_STREAMING) != 0) {
    limits.streaming_traffic = limits.distant_traffic = 1;
    limits.streaming_traffic_of_runs = 256;  // Below it, a call streams in some places only.
    limits.long_list = 2;
  }
  if ((mask & OPENACLNN_TEST_TILES) != 0) {
    limits.tile_bytes = 512;
    limits.tile_source_run = 32;
  }
  if ((mask & OPENACLNN_TEST_PUT) != 0) {
    limits.put_few_updates = 1;
    limits.put_prefetched_target = limits.put_prefetched_sums = 64;
    limits.put_distant_target = 1024;
    limits.put_shared_target = limits.put_slowly_shared_target = 128;
    limits.put_waking_updates = 2;
    limits.put_updates_per_thread = 2;
    limits.put_copy_ratio = 1;
    limits.put_bucketed_target = 512;
    limits.put_sampled_updates = 16;
    limits.put_sample_size = 8;
    limits.put_page_bytes = 16;
    limits.put_round_bytes = 4096;
    limits.put_chunk_bytes = 64;
  }
}

void openaclnnTestReloadSettings() { openaclnn::settings().read_environment(); }
